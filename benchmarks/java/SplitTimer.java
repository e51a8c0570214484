import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import malte0811.modelsplitter.ModelSplitter;
import malte0811.modelsplitter.math.Vec3d;
import malte0811.modelsplitter.model.OBJModel;
import malte0811.modelsplitter.model.Polygon;
import malte0811.modelsplitter.model.UVCoords;
import malte0811.modelsplitter.model.Vertex;

/** For each line of input, splits a file of quads and prints the seconds and the quads made. */
public class SplitTimer {
    public static void main(String[] arguments) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of(arguments[0]));
        DoubleBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
        List<Polygon<String>> faces = new ArrayList<>();
        while (in.hasRemaining()) {
            List<Vertex> corners = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                corners.add(new Vertex(vector(in), vector(in), new UVCoords(in.get(), in.get())));
            }
            faces.add(new Polygon<>(corners, "texture"));
        }
        OBJModel<String> model = new OBJModel<>(faces);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        while (requests.readLine() != null) {
            // This thread alone: the collector's and the compiler's time is not counted.
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            var pieces = ModelSplitter.splitModel(model);
            long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            int quads = pieces.values().stream().mapToInt(piece -> piece.getFaces().size()).sum();
            System.out.println((end - start) / 1e9 + " " + quads);
        }
    }

    private static Vec3d vector(DoubleBuffer in) {
        return new Vec3d(in.get(), in.get(), in.get());
    }
}
