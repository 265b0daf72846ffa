"""Checking players' names, and matching different spellings of one name."""

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from trashgolf._util.lines import LineError
from trashgolf._util.wording import quote
from trashgolf.core.seats import DEFAULT_NAMES, MAX_PLAYERS
from trashgolf.errors import InvalidRules
from trashgolf.replay.header import MAX_NAME_LENGTH, check_text


@lru_cache(maxsize=256)
def name_key(name: str) -> str:
    """The name with its case, spaces and Unicode form normalised, for comparing names."""
    return normalize("NFC", normalize("NFD", " ".join(name.split())).casefold())


def check_name(name: str, line_number: int) -> None:
    try:
        check_text("a name", name, 1, MAX_NAME_LENGTH)
    except InvalidRules as error:
        raise LineError(error.message, line_number) from None


def checked_names_by_key(numbered_names: Iterable[tuple[int, str]]) -> dict[str, str]:
    """Check a round's (line number, name) pairs. Return them by `name_key`, in seat order."""
    name_by_key: dict[str, str] = {}
    for line_number, name in numbered_names:
        check_name(name, line_number)
        if name_key(name) in name_by_key:
            raise LineError(f"two players are named {quote(name)}; names must differ", line_number)
        if len(name_by_key) == MAX_PLAYERS:
            raise LineError(f"a round has at most {MAX_PLAYERS} players", line_number)
        name_by_key[name_key(name)] = name
    return name_by_key


def default_name(seat: int, line_number: int) -> str:
    if seat >= MAX_PLAYERS:
        raise LineError(
            f"a round has at most {MAX_PLAYERS} players; a blank line starts the next", line_number
        )
    return DEFAULT_NAMES[seat]
