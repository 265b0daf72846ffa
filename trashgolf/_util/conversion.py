"""Converting values to JSON and to Python's built-in types."""

import re
from collections.abc import Mapping
from typing import Any

import attrs
import orjson

_BUILTIN_SCALARS = frozenset({int, bool, str, type(None)})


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


class JsonMixin:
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


def json_line(record: Mapping[str, Any]) -> bytes:
    """Return the record as one line of compact JSON."""
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def parse_integer(text: str) -> int | None:
    """Return the integer that someone typed, or None. A word processor's minus sign is allowed."""
    digits = text.strip().replace("\u2212", "-")
    return int(digits) if re.fullmatch(r"[+-]?[0-9]{1,18}", digits) else None
