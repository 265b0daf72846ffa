"""Two kinds of dict: one that is read-only, and one that computes its values on demand."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A read-only dict that, unlike `MappingProxyType`, can be hashed and pickled."""

    __slots__ = ()

    def _raise_read_only(self, *_args: object, **_kwargs: object) -> NoReturn:
        raise TypeError("this mapping is read-only; change a copy made with dict()")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = (
        _raise_read_only
    )

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class LazyDict(dict[K, V]):
    """A dict that computes a missing value on its first lookup, and keeps it."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        self[key] = value = self._compute(key)
        return value
