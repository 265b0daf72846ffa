"""Checking a verified game against what another party kept: a digest, or a seat log."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from itertools import chain, repeat
from typing import Any, TypeVar

from trashgolf._util.streams import Source, StreamError, read_blocks
from trashgolf._util.values import to_builtin
from trashgolf._util.wording import quote
from trashgolf.core.seats import checked_seat
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.replay.canonical import seat_records
from trashgolf.replay.parsing import NotJson, parse_line
from trashgolf.replay.verifier import Verifier, show
from trashgolf.rules.options import options_of, version_of
from trashgolf.rules.resolve import rules_from

T = TypeVar("T")
SeatLogSource = Source | list[dict[str, Any]] | tuple[dict[str, Any], ...]


def read_digest(typed: object, what: str = "digest") -> str:
    digest = typed.strip().lower() if isinstance(typed, str) else ""
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise InvalidArgument(f"a {what} is 64 hexadecimal digits, not {quote(typed)}")
    return digest


def check_digest(game: Verifier, digest: str) -> None:
    if game.digest != digest:
        message = f"the game's digest is {game.digest}, not {digest}"
        raise ReplayError(message, code="mismatch", line=game.line)


def check_seat_log(game: Verifier, log: SeatLogSource, label: str) -> None:
    """Raise a `mismatch` on the replay's line unless the log is one seat's, or its start."""
    line = game.line
    try:
        records = _with_log_lines(numbered_records(log))
        number, first = next(records, (1, {}))
        truth = seat_records(game.header, game.match, _seat_of(first, game), 0)
        # The last action's consequences are as certain as if the replay had them too.
        lines = [game.line, *game.lines]
        places = zip(chain(lines, repeat(lines[-1])), truth, strict=False)
        seen = 0
        for number, record in chain([(number, _with_full_rules(first, game))], records):  # noqa: B020
            line, expected = next(places, (line, None))
            if expected is None:
                raise ReplayError(f"the seat log goes on past the replay, at its line {number}")
            if _strict_form(record) != _strict_form(expected):
                key = _first_difference(expected, record)
                # A forged log must not get another seat's cards out of a game under way.
                true_record = f"the replay gives {show(expected)}, " * game.is_complete
                raise ReplayError(
                    f"line {number} of the seat log differs in {key}: {true_record}"
                    f"the log has {show(record)}"
                )
            seen += 1
        game.unwitnessed = max(len(lines) - seen, game.unwitnessed)
    except ReplayError as error:
        raise ReplayError(label + error.message, code="mismatch", line=line) from None


def _first_difference(expected: Mapping[str, Any], found: Mapping[str, Any]) -> str:
    for key, value in expected.items():
        if key not in found or _strict_form(value) != _strict_form(found[key]):
            return quote(key)
    return "its fields"


def _strict_form(value: object) -> str:
    """A form in which 1, 1.0 and true differ, and the order of keys does not matter."""
    return json.dumps(value, sort_keys=True)


def _seat_of(first: Mapping[str, Any], game: Verifier) -> int | None:
    if first.get("type") != "seat_header":
        raise ReplayError("the seat log does not start with a seat_header")
    seat = first.get("seat")
    try:
        return None if seat is None else checked_seat(seat, len(game.header.players))
    except InvalidArgument as error:
        raise ReplayError(f"in the seat log's header: {error.message}") from None


def _with_full_rules(first: Mapping[str, Any], game: Verifier) -> Mapping[str, Any]:
    """As in a replay, options may be left out and ranks be in any order."""
    try:
        rules = rules_from(game.header.game, len(game.header.players), first["rules"].items())
    except (KeyError, AttributeError, ValueError):
        return first
    return {**first, "rules": options_of(rules, max(game.header.version, version_of(rules)))}


def numbered_records(log: SeatLogSource) -> Iterator[tuple[int, Mapping[str, Any]]]:
    if isinstance(log, list | tuple):
        if not all(isinstance(record, dict) for record in log):
            raise InvalidArgument("a seat log given as a list must hold its records as dicts")
        return enumerate(to_builtin(log, 5), 1)
    return records_in(read_blocks(log))


def records_in(blocks: Iterable[bytes]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Each record with its line. A torn last line counts as absent."""
    number, line = 0, b""
    try:
        for number, line in enumerate(chain.from_iterable(map(BytesIO, blocks)), 1):
            if (record := parse_line(line)) is not None:
                yield number, record
    except StreamError as fault:
        raise ReplayError(fault.message, code=fault.code, line=number + 1) from None
    except ReplayError as error:
        is_torn = number > 1 and isinstance(error, NotJson) and not line.endswith(b"\n")
        if not is_torn:
            raise ReplayError(error.message, line=number) from None


def _with_log_lines(records: Iterable[T]) -> Iterator[T]:
    """A fault is reported on the replay's line, so its message must give the log's."""
    try:
        yield from records
    except ReplayError as error:
        raise ReplayError(f"line {error.line} of the seat log: {error.message}") from None
