"""Exact explosions, rays and block geometry for Minecraft Java Edition, with no game running."""

import lazy_loader

# Names are imported on first use, since Numba alone takes a third of a second.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    value = globals()[name] = _load(name)  # kept, or every `br.cast` would pay for an import
    return value
