"""Checking a verified game against what another party kept: a digest, or a seat log.

A digest is the SHA-256 of the game's replay. A `Verifier` holds the verified game.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat
from typing import Any, TypeVar

from trashgolf._util.wording import quote
from trashgolf.core.seats import checked_seat
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.replay.canonical import seat_records
from trashgolf.replay.seat_log_reader import SeatLogSource, numbered_records
from trashgolf.replay.verifier import Verifier, record_text
from trashgolf.rules.options import options_of, version_of
from trashgolf.rules.resolve import rules_from_settings

T = TypeVar("T")


def parse_digest(text: object, description: str = "digest") -> str:
    digest = text.strip().lower() if isinstance(text, str) else ""
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise InvalidArgument(f"a {description} is 64 hexadecimal digits, not {quote(text)}")
    return digest


def check_digest(verifier: Verifier, digest: str) -> None:
    if verifier.digest != digest:
        message = f"the game's digest is {verifier.digest}, not {digest}"
        raise ReplayError(message, code="mismatch", line=verifier.start_line_number)


def check_seat_log(verifier: Verifier, log: SeatLogSource, message_prefix: str) -> None:
    """Raise `ReplayError` unless the log is a prefix of the seat log that the replay gives.

    The error's `line` is a line number in the replay. If the log stops early, the number of records
    that it lacks is noted in `verifier.records_past_seat_log`.
    """
    replay_line_number = verifier.start_line_number  # the header's
    try:
        numbered_log = _with_line_in_errors(numbered_records(log))
        header_line_number, seat_header = next(numbered_log, (1, {}))
        expected_records = seat_records(
            verifier.header, verifier.match, _seat_of(seat_header, verifier), skip_count=0
        )
        # The replay may stop before the records that its last action causes. Report those at the
        # replay's last line.
        replay_line_numbers = [verifier.start_line_number, *verifier.line_numbers]
        numbered_expected = zip(
            chain(replay_line_numbers, repeat(replay_line_numbers[-1])),
            expected_records,
            strict=False,
        )
        matched_count = 0
        numbered_header = (header_line_number, _with_normalized_rules(seat_header, verifier))
        for log_line_number, record in chain([numbered_header], numbered_log):
            replay_line_number, expected = next(numbered_expected, (replay_line_number, None))
            if expected is None:
                raise ReplayError(
                    f"the seat log goes on past the replay, at its line {log_line_number}"
                )
            if _comparable_json(record) != _comparable_json(expected):
                difference = _describe_first_difference(expected, record)
                # In an unfinished game, a forged log must not expose another seat's cards.
                may_show = verifier.is_complete
                expected_text = f"the replay gives {record_text(expected)}, " if may_show else ""
                raise ReplayError(
                    f"line {log_line_number} of the seat log differs in {difference}: "
                    f"{expected_text}the log has {record_text(record)}"
                )
            matched_count += 1
        lacking_count = len(replay_line_numbers) - matched_count
        verifier.records_past_seat_log = max(lacking_count, verifier.records_past_seat_log)
    except ReplayError as error:
        raise ReplayError(
            message_prefix + error.message, code="mismatch", line=replay_line_number
        ) from None


def _describe_first_difference(expected: Mapping[str, Any], actual: Mapping[str, Any]) -> str:
    for key, value in expected.items():
        if key not in actual or _comparable_json(value) != _comparable_json(actual[key]):
            return quote(key)
    return "its fields"


def _comparable_json(value: object) -> str:
    """Return text in which 1, 1.0 and true differ, and the order of keys does not matter."""
    return json.dumps(value, sort_keys=True)


def _seat_of(seat_header: Mapping[str, Any], verifier: Verifier) -> int | None:
    if seat_header.get("type") != "seat_header":
        raise ReplayError("the seat log does not start with a seat_header")
    seat = seat_header.get("seat")
    try:
        return None if seat is None else checked_seat(seat, len(verifier.header.players))
    except InvalidArgument as error:
        raise ReplayError(f"in the seat log's header: {error.message}") from None


def _with_normalized_rules(seat_header: Mapping[str, Any], verifier: Verifier) -> Mapping[str, Any]:
    """Normalize the header's rules, which may leave out options and list ranks in any order."""
    try:
        rules = rules_from_settings(
            verifier.header.game_name, len(verifier.header.players), seat_header["rules"].items()
        )
    except (KeyError, AttributeError, ValueError):
        return seat_header
    return {
        **seat_header,
        "rules": options_of(rules, max(verifier.header.version, version_of(rules))),
    }


def _with_line_in_errors(records: Iterable[T]) -> Iterator[T]:
    """Put the seat log's line number in an error's message, as its `line` is the replay's."""
    try:
        yield from records
    except ReplayError as error:
        raise ReplayError(f"line {error.line} of the seat log: {error.message}") from None
