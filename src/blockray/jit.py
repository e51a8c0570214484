"""The one Numba decorator, and its cache."""

import hashlib
import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import config, event

_Function = TypeVar("_Function", bound=Callable[..., object])
_IMPORT = re.compile(rb"^from (blockray[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: _Function) -> _Function:
    """Compile a function. It cannot allocate, and its caller must have checked every index.

    Reference counting is off (`_nrt`), since it makes passing a tuple of arrays between kernels
    twelve times slower. `fastmath` would fuse multiplies with adds, and so change results.
    """
    folder = _cache_folder(function.__module__)
    users_folder = config.CACHE_DIR  # type: ignore[attr-defined]
    config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    try:
        decorate = numba.njit(  # type: ignore[call-overload]
            cache=folder is not None, nogil=True, error_model="numpy", _nrt=False
        )
        return cast(_Function, decorate(function))
    finally:
        config.CACHE_DIR = users_folder  # type: ignore[attr-defined]


def with_fixed_types(compiled: _Function) -> _Function:
    """A kernel that Python calls with the same types every time, without working them out again.

    For tuples of arrays that takes microseconds, as long as a small explosion. Nothing is checked
    after the first call, so every argument must be one that blockray made itself.
    """
    if config.DISABLE_JIT:  # type: ignore[attr-defined]
        return compiled
    entry = None

    def call(*arguments: object) -> object:
        nonlocal entry
        if entry is None:
            entry = compiled.compile(tuple(map(numba.typeof, arguments)))  # type: ignore[attr-defined]
        return entry(*arguments)

    return cast(_Function, call)


class _CompileNotice(event.Listener):
    """Says, once, why a first run takes a while. The command line shows it."""

    told = False

    def on_start(self, started: Any) -> None:
        if not self.told and started.data["dispatcher"].__module__.startswith("blockray."):
            self.told = True
            logging.getLogger("blockray").info("Compiling for this computer; later runs are quick.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]


@cache
def _cache_folder(module: str) -> Path | None:
    """A writable folder named after all the source that the module's kernels can depend on.

    Numba itself watches only a kernel's own file, and would keep running a stale callee.
    """
    digest = hashlib.sha256(f"{numba.__version__} {config.BOUNDSCHECK}".encode())  # type: ignore[attr-defined]
    for name in sorted(_with_imports(module, set())):
        digest.update(_source(name))
    root = os.environ.get("BLOCKRAY_CACHE") or platformdirs.user_cache_dir("blockray", False)
    folder = Path(root, "kernels", digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _with_imports(module: str, found: set[str]) -> set[str]:
    if module not in found and _source(module):
        found.add(module)
        for parent, names in _IMPORT.findall(_source(module)):
            _with_imports(parent.decode(), found)
            for name in re.findall(rb"\w+", names):
                if (child := (parent + b"." + name).decode()) in sys.modules:
                    _with_imports(child, found)
    return found


@cache
def _source(module: str) -> bytes:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).read_bytes() if file else b""
