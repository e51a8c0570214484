import os

import pytest

import blockray as br
from blockray import files

POSIX = pytest.mark.skipif(os.name == "nt", reason="Windows may call such a name absent")


def test_an_interrupted_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")

    def write():
        with files.writing(path, force=True) as stream:
            stream.write(b"half of the n")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"out.csv": b"old"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("old", "--force"),
        ("", "is a folder"),
        ("no/such", "does not exist"),
        pytest.param("x" * 999, "cannot write", id="long", marks=POSIX),
    ],
)
def test_an_output_path_is_refused_early(tmp_path, name, message):
    (tmp_path / "old").touch()
    with pytest.raises(br.BlockrayError, match=message):
        files.check_writable(tmp_path / name, force=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(encoding, ending):
    assert files.decode_text(f"café{ending}2{ending}".encode(encoding)) == "café\n2\n"


def test_a_file_past_its_limit_is_not_read(tmp_path):
    (tmp_path / "big").write_bytes(bytes(2**20 + 1))
    with pytest.raises(br.BlockrayError, match="limit of 1 MiB"):
        files.read_bytes(tmp_path / "big", limit=2**20)
