"""Kernels that are compiled into their callers."""

from collections.abc import Callable
from typing import TypeVar

from blockray.jit import kernel

_Function = TypeVar("_Function", bound=Callable[..., object])


def inlined_kernel(function: _Function) -> _Function:
    """A call copies a grid and a shape table word by word, which costs a quarter of a ray."""
    compiled = kernel(function)
    getattr(compiled, "targetoptions", {})["forceinline"] = True  # absent with the JIT disabled
    return compiled
