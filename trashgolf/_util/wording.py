"""Helpers for writing messages: quoting a user's input safely, lists and plurals."""

import re
from collections.abc import Iterable
from contextlib import suppress

MAX_QUOTED_LENGTH = 60

# Controls, line separators, direction overrides and lone surrogates can disrupt a terminal.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Escape the control characters that a terminal would interpret."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def shorten(text: str, limit: int = MAX_QUOTED_LENGTH) -> str:
    return printable(text if len(text) <= limit else text[:limit] + "...")


def quote(value: object) -> str:
    """Return a short form of a value for a message. For a container, give only its type."""
    if isinstance(value, str):
        return f'"{shorten(value)}"'
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return "a huge number" if abs(value) >= 10**30 else str(value)
    if isinstance(value, list | tuple):
        return "a list"
    return "an object" if isinstance(value, dict) else f"a {type(value).__name__}"


def quote_with_type(value: object) -> str:
    """Like `quote`, but a string becomes `the text "3"`, so that it is not taken for a number."""
    return f"the text {quote(value)}" if isinstance(value, str) else quote(value)


def describe_exception(error: BaseException) -> str:
    """Return `raised TYPE: MESSAGE` for a user's exception, even if its `__str__` fails."""
    with suppress(Exception):
        return f"raised {type(error).__name__}: {shorten(str(error), 200)}"
    return f"raised {type(error).__name__}"


def join_words(items: Iterable[object], conjunction: str = "and") -> str:
    """Join items as in a sentence: `a, b and c`."""
    *words, last_word = [str(item) for item in items] or [""]
    return f"{', '.join(words)} {conjunction} {last_word}" if words else last_word


def pluralize(count: int, noun: str) -> str:
    """Return the number with its noun, as in `1 card` or `2 cards`."""
    return f"{count:,} {noun}{'' if abs(count) == 1 else 's'}"


def suggest(word: object, choices: Iterable[str]) -> str:
    """Return `did you mean X?` for the nearest choice, or else a list of all the choices."""
    from difflib import get_close_matches  # noqa: PLC0415 - only errors need it

    choice_list = list(choices)
    matches = (
        get_close_matches(word[:MAX_QUOTED_LENGTH].lower(), choice_list, n=1)
        if isinstance(word, str)
        else []
    )
    return (
        f"did you mean {matches[0]}?" if matches else f"choose from {join_words(choice_list, 'or')}"
    )
