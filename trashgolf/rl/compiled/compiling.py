"""The decorators with which this package's functions are compiled by Numba."""

from collections.abc import Callable
from hashlib import blake2b
from importlib.resources import files
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_SOURCES = sorted(
    file.read_bytes() for file in files(__package__).iterdir() if file.name.endswith(".py")
)
_SOURCE_HASH = blake2b(b"".join(_SOURCES), digest_size=6).hexdigest()


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL."""
    # Numba keys its cache on this name, and would miss a change to an `inlined` function elsewhere.
    function.__qualname__ += f"_{_SOURCE_HASH}"
    options: Any = {"nogil": True, "error_model": "numpy"}
    try:
        return cast("F", njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast("F", njit(**options)(function))


def inlined(function: F) -> F:
    """Mark a function that kernels call, so that it is compiled into them."""
    return register_jitable(error_model="numpy", forceinline=True)(function)
