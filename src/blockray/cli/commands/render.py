"""`blockray render`: a picture of a build, and its depth."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from blockray import files
from blockray.cli import options, output
from blockray.cli.pose import Fluids, Pitch, Pose, Shapes, Yaw, open_for
from blockray.errors import InputError

if TYPE_CHECKING:
    from blockray.rays.camera import Camera
    from blockray.view.scene import Scene

DEFAULT_DISTANCE = 128
_EYE_HELP = "Look from here, or from the text that F3+C copies, in place of framing the build."
_DEPTH_HELP = "Also write each pixel's distance in blocks, by --shapes and --fluids."


def command(
    source: options.WorldOptions,
    out: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.png", help="The picture.")
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x800",
    isometric: Annotated[
        bool, typer.Option("--isometric/--perspective", help="Parallel rays, or a camera's.")
    ] = False,
    box: Annotated[
        str | None, typer.Option(metavar="X Y Z X Y Z", help="Draw only between these corners.")
    ] = None,
    eye: Annotated[str | None, typer.Option(metavar="X Y Z", help=_EYE_HELP)] = None,
    yaw: Yaw = None,
    pitch: Pitch = None,
    fov: Annotated[
        float | None, typer.Option(metavar="DEGREES", help="The vertical field of view.")
    ] = None,
    distance: Annotated[
        float | None,
        typer.Option(
            metavar="BLOCKS", help=f"How far --eye sees; {DEFAULT_DISTANCE} unless given."
        ),
    ] = None,
    depth: Annotated[Path | None, typer.Option(metavar="FILE.npy", help=_DEPTH_HELP)] = None,
    shapes: Shapes = "outline",
    fluids: Fluids = "none",
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Draw a build as a PNG, framed automatically or from a point of view."""
    pose = None if eye is None else Pose.parse(eye, "--eye")
    _check_outputs(out, depth, force)
    if isometric and (pose or fov is not None):
        raise InputError("--isometric frames the build itself; leave out --eye and --fov")
    if distance is not None and pose is None:
        raise InputError("--distance is how far --eye sees; add --eye, or choose a part with --box")
    pixels, chosen = _size(size), None if box is None else options.parse_box(box, "--box")

    from blockray.rays.camera import Camera
    from blockray.view.scene import Scene, box_in_reach, overview_box

    world = open_for(pose, source)
    if pose:
        far = DEFAULT_DISTANCE if distance is None else distance
        lens = {"size": pixels, "far": far} | ({} if fov is None else {"fov": fov})
        camera = Camera(pose.eye(world), *pose.angles(yaw, pitch), **lens)  # type: ignore[arg-type]
        scene = Scene.of(world, chosen or box_in_reach(world, camera.eye, camera.far))
    else:
        scene = Scene.of(world, chosen or overview_box(world))
        camera = _framed(scene, pixels, yaw, pitch, fov, isometric)
    _write(scene, camera, pose is not None, out, depth, shapes, fluids, force)
    _report(scene, camera, out, depth, json)


def _check_outputs(out: Path | None, depth: Path | None, force: bool) -> None:
    if out is None and depth is None:
        raise InputError("name the picture with -o FILE.png")
    for path, suffix in ((out, ".png"), (depth, ".npy")):
        if path is not None:
            files.check_writable(path, force=force, suffixes=[suffix])


def _size(typed: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", typed):
        return int(match[1]), int(match[2])
    raise InputError(f"--size needs a width and a height, like 640x360, not {typed!r}")


def _framed(
    scene: "Scene",
    size: tuple[int, int],
    yaw: float | None,
    pitch: float | None,
    fov: float | None,
    isometric: bool,
) -> "Camera":
    from blockray.view import framing

    usual = framing.ISOMETRIC_ANGLES if isometric else framing.PERSPECTIVE_ANGLES
    angles = usual[0] if yaw is None else yaw, usual[1] if pitch is None else pitch
    if fov is None and not isometric:
        fov = framing.FRAMED_FOV
    return framing.framed(scene.extremes(), size, *angles, fov)


def _write(
    scene: "Scene",
    camera: "Camera",
    outdoors: bool,
    out: Path | None,
    depth: Path | None,
    shapes: str,
    fluids: str,
    force: bool,
) -> None:
    import numpy as np

    from blockray.rays.shapes import shapes_of
    from blockray.view.picture import save_png
    from blockray.view.shading import render

    shapes_of(scene.world, shapes, fluids)  # refuses a misspelt mode before anything is written
    if out is not None:
        with output.progress("Rendering") as progress:
            image = render(scene, camera, outdoors=outdoors, progress=progress)
        save_png(image, out, force=force)
    if depth is not None:
        frame = camera.capture(scene.world, shapes, fluids)
        with files.writing(depth, force=force) as stream:
            np.save(stream, frame.depth)


def _report(
    scene: "Scene", camera: "Camera", out: Path | None, depth: Path | None, json: bool
) -> None:
    from dataclasses import asdict

    mc = scene.source.version.name
    if json:
        paths: dict[str, Any] = {"output": out and str(out), "depth": depth and str(depth)}
        drawn = {"version": mc, "box": scene.box, "unknown_chunks": scene.unknown_chunks}
        output.print_json(paths | drawn | {"camera": asdict(camera)})
        return
    written = " and ".join(str(path) for path in (out, depth) if path)
    box = " ".join(str(value) for corner in scene.box for value in corner)
    view = f"--box {box} --yaw {camera.yaw:.4g} --pitch {camera.pitch:.4g}"
    size = f"{camera.size[0]}x{camera.size[1]}"
    output.console().print(f"Wrote {written}: {size}, Minecraft {mc}, {view}", soft_wrap=True)
