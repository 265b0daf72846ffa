"""Helpers for plain values: immutable containers, and conversion to JSON and built-in types."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar

import attrs
import orjson

K = TypeVar("K")
V = TypeVar("V")

_BUILTIN_SCALARS = frozenset({int, bool, str, type(None)})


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


def as_json(value: Any) -> Any:
    """Return a deep copy of the value that is made only of lists, dicts and plain scalars."""
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, tuple | list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): as_json(item) for key, item in value.items()}
    return value.to_dict()


class Value:
    """The base of attrs classes whose JSON is their fields, in order."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Return this value as JSON: plain dicts, lists, text and numbers."""
        fields = attrs.fields(type(self))  # type: ignore[arg-type]
        return {field.name: as_json(getattr(self, field.name)) for field in fields}


def to_builtin(value: Any, depth: int = 3) -> Any:
    """Convert NumPy scalars and arrays to built-in types, down to `depth` levels of nesting."""
    if type(value) in _BUILTIN_SCALARS or depth == 0:
        return value
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if type(value) in {list, tuple, set}:
        return type(value)(to_builtin(item, depth - 1) for item in value)
    if isinstance(value, Mapping):
        return {to_builtin(key, 1): to_builtin(item, depth - 1) for key, item in value.items()}
    return value


def record_line(record: Mapping[str, Any]) -> bytes:
    """Return the record as one line of compact JSON."""
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


class LazyDict(dict[K, V]):
    """A dict that computes a missing value on its first lookup, and keeps it."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        self[key] = value = self._compute(key)
        return value


def read_integer(text: str) -> int | None:
    """Return the integer that someone typed, or None. A word processor's minus sign is allowed."""
    digits = text.strip().replace("\u2212", "-")
    return int(digits) if re.fullmatch(r"[+-]?[0-9]{1,18}", digits) else None
