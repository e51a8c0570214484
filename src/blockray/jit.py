"""The one Numba decorator, and its cache."""

import hashlib
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import config, event
from numba.core.caching import FunctionCache, NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

_Function = TypeVar("_Function", bound=Callable[..., object])
_IMPORT = re.compile(rb"^from (blockray[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class _Kernel(CPUDispatcher):
    """When another kernel calls it, Numba is handed a twin that Python cannot call.

    The glue between Python and a kernel that takes tuples of arrays costs as much to compile as
    the kernel, and most kernels are only ever called by others.
    """

    twin: Any

    @property
    def _numba_type_(self) -> Any:
        return self.twin._numba_type_


class _LinkedOnly(JITCodeLibrary):
    """A twin's code, which runs only as part of the outermost kernel, and is optimised there.

    Numba would optimise and assemble it again at every level of calls on the way.
    """

    is_inlined = False  # the hottest keep their own pass: without it, rays are a tenth slower

    def _optimize_final_module(self) -> None:
        if self.is_inlined:
            super()._optimize_final_module()  # type: ignore[no-untyped-call]

    def _finalize_final_module(self) -> None:
        self._finalized = True
        # The callers' copy is taken first, while it is whole.
        self._get_module_for_linking()  # type: ignore[no-untyped-call]
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM emits nothing for these
        super()._finalize_final_module()  # type: ignore[no-untyped-call]


class _TwinCompiler(Compiler):
    def compile_extra(self, function: Callable[..., object]) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _LinkedOnly(codegen, function.__qualname__)  # type: ignore[no-untyped-call]
        self.state.library.is_inlined = self.state.flags.forceinline
        self.state.library.enable_object_caching()
        return super().compile_extra(function)  # type: ignore[no-untyped-call]


def kernel(function: _Function) -> _Function:
    """Compile a function. It cannot allocate, and its caller must have checked every index.

    Reference counting is off (`_nrt`), since it makes passing a tuple of arrays between kernels
    twelve times slower. `fastmath` would fuse multiplies with adds, and so change results.
    """
    return _compiled(function)


def inlined_kernel(function: _Function) -> _Function:
    """For the hottest: a call copies a grid and a shape table, which costs a quarter of a ray."""
    return _compiled(function, forceinline=True)


def _compiled(function: _Function, **for_kernels: bool) -> _Function:
    if config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    compiled = _dispatcher(function, "python")
    compiled.__class__ = _Kernel
    compiled.twin = _dispatcher(
        function, "kernels", no_cpython_wrapper=True, pipeline_class=_TwinCompiler, **for_kernels
    )
    return cast(_Function, compiled)


def _dispatcher(function: Callable[..., object], callers: str, **options: object) -> Any:
    options |= {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(error_model="numpy", **options)(function)  # type: ignore[call-overload]
    if folder := _cache_folder(function.__module__):
        dispatcher._cache = _Cache(function, folder / callers)
    return dispatcher


class _Cache(NullCache):
    """Numba's cache, in our folder. If anything is wrong with it, the kernel is compiled again."""

    def __init__(self, function: Callable[..., object], folder: Path) -> None:
        self._function, self._folder = function, folder

    @cached_property
    def _files(self) -> Any:
        """Opened on first use: a warm run loads one kernel in twenty, and this touches the disk."""
        users_folder = config.CACHE_DIR  # type: ignore[attr-defined]
        config.CACHE_DIR = str(self._folder)  # type: ignore[attr-defined]
        try:
            return FunctionCache(self._function)  # type: ignore[no-untyped-call]
        finally:
            config.CACHE_DIR = users_folder  # type: ignore[attr-defined]

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            loaded = self._files.load_overload(signature, context)
        except Exception:  # a damaged file can make unpickling raise anything
            with suppress(OSError):
                self._files.flush()
            return None
        # Two first runs at once can leave one's index beside the other's code.
        return loaded if loaded and loaded.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._files.save_overload(signature, compiled)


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


class _FirstCompile(event.Listener):
    def __init__(self, action: Callable[[], None]) -> None:
        self._action, self._is_done = action, False

    def on_start(self, started: Any) -> None:
        if not self._is_done and started.data["dispatcher"].__module__.startswith("blockray."):
            self._is_done = True
            self._action()

    def on_end(self, ended: Any) -> None:
        pass


def on_first_compile(action: Callable[[], None]) -> AbstractContextManager[object]:
    """Within the block, act once, as the first kernel that the cache lacks starts to compile."""
    listening = event.install_listener("numba:compile", _FirstCompile(action))
    return cast(AbstractContextManager[object], listening)


def _say_why_it_is_slow() -> None:
    """The command line shows it."""
    logging.getLogger("blockray").info("Compiling for this computer; later runs are quick.")


event.register("numba:compile", _FirstCompile(_say_why_it_is_slow))  # type: ignore[no-untyped-call]


def has_cache() -> bool:
    return _cache_folder(__name__) is not None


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
    # Not `tempfile`, which on Windows retries almost for ever in a folder that it may not write.
    probe = folder / os.urandom(6).hex()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch(exist_ok=False)
        probe.unlink()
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
