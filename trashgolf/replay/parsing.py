"""Strict JSON parsing of one line, for lines that are not canonical.

It uses the standard library because orjson keeps the last of two equal keys, and reads huge
integers as floats.
"""

import json
import re
from typing import Any, NoReturn

from trashgolf._util.streams import decode_line
from trashgolf._util.wording import quote
from trashgolf.errors import ReplayError

# Both are below Python's own limits, so that our error is raised before Python's.
MAX_DEPTH = 200
MAX_DIGITS = 4000

_JSON_SPACE = " \t\r\n"
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.?)*+"?|[\[\]{}]')
_ARRAY_MESSAGE = (
    "this is a JSON array, but a replay has one object a line; mend it with: jq -c '.[]'"
)


class NotJson(ReplayError):
    """The line is not JSON at all. At the very end of a file, that means a truncated write."""


def parse_line(line: bytes) -> dict[str, Any] | None:
    """Return the line's object, or None if it is blank. Its `ReplayError` has no line number."""
    try:
        text = decode_line(line).strip(_JSON_SPACE)
    except ValueError as error:
        raise NotJson(str(error)) from None
    if not text:
        return None
    _check_depth(text)
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise NotJson(_explain_error(text, error, has_line_feed=line.endswith(b"\n"))) from None
    except ReplayError as error:
        raise (error if _is_json(text) else NotJson(error.message)) from None
    if isinstance(value, dict):
        return value
    raise ReplayError(
        _ARRAY_MESSAGE
        if isinstance(value, list)
        else f"a record is a JSON object, not {quote(value)}"
    )


def _check_depth(text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return
    depth = deepest = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            depth += 1
        elif token[0] in "]}":
            depth -= 1
        deepest = max(deepest, depth)
    if deepest > MAX_DEPTH:
        error_class = ReplayError if depth == 0 else NotJson  # unbalanced brackets are not JSON
        raise error_class(f"lists and objects are nested more than {MAX_DEPTH} deep")


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError:
        return False
    return True


def _explain_error(text: str, error: json.JSONDecodeError, has_line_feed: bool) -> str:
    before, after = text[: error.pos], text[error.pos :]
    if text.startswith("[") and text[1:].lstrip()[:1] in {"{", ""}:
        return _ARRAY_MESSAGE
    if error.msg == "Extra data" and after.lstrip("\ufeff, ").startswith("{"):
        if "\r" in before[len(before.rstrip()) :]:
            return "lines end with CR alone, not a line feed; mend it with: tr '\\r' '\\n'"
        return "two records are on one line; give each its own, as with: jq -c ."
    if has_line_feed and text.startswith("{") and not after and text.endswith(("{", "[", ",")):
        return (
            "the record goes on past its line, as in a pretty-printed file; mend it with: jq -c ."
        )
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"not JSON ({cause.lower()} at column {error.pos + 1}): {quote(text)}"


def _object_with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise ReplayError(f"the key {quote(key)} is repeated")
        record[key] = value
    return record


def _bounded_integer(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ReplayError(f"a number has more than {MAX_DIGITS} digits")
    return int(digits)


def _reject_constant(word: str) -> NoReturn:
    raise NotJson(f"not JSON: {word} is no JSON value")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object_with_unique_keys,
    parse_int=_bounded_integer,
    parse_constant=_reject_constant,
)
