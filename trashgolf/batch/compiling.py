"""How functions are compiled.

Numba's cache goes by the file of each `kernel`. After editing a `part` in another file, delete
this folder's `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """For a function that Python calls. It runs without the GIL."""
    options: Any = {"nogil": True, "error_model": "numpy"}
    try:
        return cast("F", njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast("F", njit(**options)(function))


def part(function: F) -> F:
    """For a function that kernels call."""
    return register_jitable(error_model="numpy", forceinline=True)(function)
