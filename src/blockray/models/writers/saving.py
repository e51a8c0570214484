"""Writing a split model to disk."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from blockray.errors import FileError, InputError, file_error, unknown_name
from blockray.files import PathLike, as_path, check_writable, writing
from blockray.game.rules import rules_for
from blockray.game.versions import LATEST, Version, version
from blockray.models.shapes import parse_id
from blockray.models.splitting import Pieces
from blockray.models.states import with_mirror_images
from blockray.models.writers.mod_assets import ModAssets
from blockray.quantities import as_number

FORMATS = ("obj", "ie", "vanilla", "glb")
LOADERS = ("neoforge", "forge")
MAX_EXPLODE = 100.0
_FILE_SUFFIXES = (".bbmodel", ".gltf", ".html", ".jar", ".json", ".obj", ".png", ".zip")


@dataclass(frozen=True)
class Target:
    """Where and how to write, checked before any work is spent."""

    path: Path
    id: str
    format: str
    loader: str
    version: Version
    explode: float

    @property
    def assets(self) -> Path:
        return self.path if self.path.name == "assets" else self.path / "assets"

    @classmethod
    def of(
        cls,
        path: PathLike,
        id: str | None,
        format: str | None,
        mc: str | None,
        loader: str | None,
        explode: float,
    ) -> "Target":
        path, release = as_path(path, "a folder or .glb file"), version(mc or LATEST)
        suffix, rules = path.suffix.lower(), rules_for(release).models
        format = _chosen("format", format, FORMATS, "glb" if suffix == ".glb" else "obj")
        loader = _chosen("loader", loader, LOADERS, rules.usual_loader)
        if format != "glb" and suffix in _FILE_SUFFIXES and not path.is_dir():
            raise InputError(
                f"{path}: assets go into a folder, such as src/main/resources; "
                "the only single file is a .glb"
            )
        explode = as_number(explode, "--explode (explode=)", 0, MAX_EXPLODE)
        if format != "glb":
            if explode:
                raise InputError("only a .glb file can be exploded; give one as the output")
            if id is None:
                raise InputError("assets need the block's id: pass --id mymod:oven (id=)")
            parse_id(id)
        if format in ("obj", "ie") and not rules.has_obj_loader:
            raise InputError(f"OBJ models are written for 1.15 and later, not {mc}")
        # NeoForge kept Forge's name for the loader at first.
        loader = "forge" if rules.usual_loader == "forge" else loader
        return cls(path, id or "", format, loader, release, explode)


def _chosen(kind: str, given: object, choices: tuple[str, ...], usual: str) -> str:
    if not isinstance(given, str | None) or (given and given not in choices):
        raise unknown_name(kind, given, choices)
    return given or usual


def save_pieces(
    states: Mapping[str, Pieces], target: Target, *, mirrored: bool, force: bool
) -> list[Path]:
    first = next(iter(states.values()))
    if not any(states.values()):
        raise InputError(f"{first.model.name}: has no face with any area, so nothing is written")
    if target.format == "glb":
        from blockray.models.writers.glb import glb_bytes  # trimesh is slow to import

        with writing(target.path, force=force) as stream:
            stream.write(glb_bytes(next(filter(None, states.values())), target.explode))
        return [target.path]
    namespace, path = parse_id(target.id)
    rules = rules_for(target.version).models
    assets = ModAssets(namespace, path, target.format, target.loader, rules)
    assets.add_block(with_mirror_images(states) if mirrored else states)
    root = target.assets / namespace
    try:
        lacking = {n: data for n, data in assets.textures_by_id.items() if not (root / n).exists()}
        files = {root / name: data for name, data in (lacking | assets.files).items()}
        _write_all(files, target.path, force)
    except OSError as cause:
        raise file_error(Path(cause.filename or root), "write", cause) from None
    return list(files)


def absent_textures(states: Mapping[str, Pieces], target: Target) -> list[str]:
    """The ids that written assets use, of textures that neither they nor the game hold."""
    if target.format == "glb":
        return []
    used = {material.texture for pieces in states.values() for material in pieces.whole.materials}
    named = sorted(texture.partition(":") for texture in used if texture)
    return [
        f"{namespace}:{path}"
        for namespace, _, path in named
        if namespace != "minecraft"
        and not os.path.exists(f"{target.assets}/{namespace}/textures/{path}.png")  # noqa: PTH110
    ]


def _write_all(files: Mapping[Path, bytes], folder: Path, force: bool) -> None:
    """Nothing is written unless every file can be."""
    for file in files:
        if not file.parent.resolve().is_relative_to(folder.resolve()):
            raise FileError(f"{file}: a link leads out of {folder}; write to the link's target")
        if file.parent.is_dir():
            check_writable(file, force=force)
    for parent in {file.parent for file in files}:
        parent.mkdir(parents=True, exist_ok=True)
    for file, data in files.items():
        with writing(file, force=force) as stream:
            stream.write(data)
