"""Two ways to make calling a kernel cheaper."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from blockray.jit import kernel

_Function = TypeVar("_Function", bound=Callable[..., object])


def inlined_kernel(function: _Function) -> _Function:
    """A call copies a grid and a shape table word by word, which costs a quarter of a ray."""
    compiled = kernel(function)
    getattr(compiled, "targetoptions", {})["forceinline"] = True  # absent with the JIT disabled
    return compiled


def with_types_of_first_call(compiled: _Function) -> _Function:
    """Skip Numba's look at the arguments' types, which takes ten times longer than one ray.

    Nothing checks them after the first call, so they must always be the same.
    """
    target: Any = None

    def call(*arguments: object) -> object:
        nonlocal target
        if target is not None:
            return target(*arguments)
        result = compiled(*arguments)
        versions = getattr(compiled, "overloads", {}).values()  # none with the JIT disabled
        target = next((version.entry_point for version in versions), compiled)
        return result

    return cast(_Function, call)
