"""The pinned npm package minecraft-data (MIT), from which the tables are derived."""

import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from blockray.game.versions import RELEASES, Version, version

PACKAGE = "minecraft-data"
PACKAGE_VERSION = "3.119.0"

_DATA = "minecraft-data/data/"
_NEEDED = re.compile(
    rf"package\.json|{_DATA}(dataPaths|pc/[\d.]+/(blocks|blockCollisionShapes|entities|blockLoot)"
    r"|pc/common/legacy)\.json"
)
# Releases that it lacks or maps wrongly, where the release before is not the right stand-in.
_SAME_AS = {"1.13.1": "1.13.2", "1.21.2": "1.21.3"}


class UnavailableError(Exception):
    """npm could not supply the package."""


class Source:
    """The files that the tables need, from an unpacked package, its tarball, or else npm."""

    def __init__(self, path: Path | None = None) -> None:
        self._files = _download() if path is None else _read(path)
        found = json.loads(self._files.get("package.json", "{}")).get("version")
        if found != PACKAGE_VERSION:
            raise ValueError(f"{path} is not {PACKAGE} {PACKAGE_VERSION}")
        self.file = cache(lambda name: json.loads(self._files[f"{_DATA}{name}.json"]))

    def folder(self, kind: str, release: Version) -> str:
        """Where a release's "blocks", "entities" and so on are kept."""
        release = version(_SAME_AS.get(release.name, release))
        paths = self.file("dataPaths")["pc"]
        listed = [r for r in RELEASES if r <= release and kind in paths.get(r.name, ())]
        return paths[listed[-1].name][kind]

    def table(self, kind: str, release: Version | str):
        return self.file(f"{self.folder(kind, version(release))}/{kind}")


def _read(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in path.rglob("*.json")}
        return {name: file.read_bytes() for name, file in files.items() if _NEEDED.fullmatch(name)}
    with tarfile.open(path) as archive:
        return {
            name: archive.extractfile(member).read()
            for member in archive
            if _NEEDED.fullmatch(name := member.name.removeprefix("package/"))
        }


def _download() -> dict[str, bytes]:
    npm = shutil.which("npm")
    if npm is None:
        raise UnavailableError("npm is not installed")
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", f"{PACKAGE}@{PACKAGE_VERSION}", "--silent", "--prefer-offline"]
        if subprocess.run(
            [*command, "--fetch-retries=0"], cwd=folder, capture_output=True
        ).returncode:
            raise UnavailableError(f"`npm pack {PACKAGE}@{PACKAGE_VERSION}` failed")
        return _read(next(Path(folder).glob("*.tgz")))
