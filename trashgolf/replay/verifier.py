"""Verification of one game: play its recorded actions again, and compare every record."""

import json
from collections import deque
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from trashgolf._util.wording import quote, shorten
from trashgolf.core.actions import (
    ACTION_KINDS,
    ALL_ACTIONS,
    DRAW,
    Action,
    action_of,
    describe_legal_actions,
)
from trashgolf.core.events import RECORD_KEYS, Entry, record_of
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.engine.match import MOVE_TYPES, Match
from trashgolf.errors import IllegalAction, ReplayError
from trashgolf.replay.canonical import entry_line, header_line
from trashgolf.replay.header import Header
from trashgolf.replay.typed_records import entry_from_record

_MAX_SHOWN_CHARS = 1500  # enough for twelve layouts
_CARD_KEY = b',"card"'
_LINE_FEED = ord("\n")


def _line_prefix(player: int, action: Action) -> bytes:
    """Return an action's canonical line up to its first card. That part identifies the action."""
    record = {"type": action.kind, "player": player, "slot": action.slot}
    entry = tuple(record.get(key, "") for key in RECORD_KEYS[action.kind])
    return entry_line(entry).partition(_CARD_KEY)[0]


_PLAYER_AND_ACTION_BY_PREFIX = {
    _line_prefix(player, action): (player, action)
    for player in range(MAX_PLAYERS)
    for action in ALL_ACTIONS
}
_NO_PLAYER_AND_ACTION = (-1, DRAW)  # no player is -1, so this never matches the mover


class Verifier:
    """A checker of one game's records, in order. It holds the game as far as it is verified.

    `match` is ahead of the file if the file lacks some records of its last action.
    `start_line_number` is the header's line number, and `line_numbers` has that of each later
    record. `check_seat_log` sets `records_past_seat_log` to the number of the game's final records
    that a seat log lacks.
    """

    def __init__(self, header: Header, line_number: int) -> None:
        self.header = header
        self.start_line_number = line_number
        self.match = header.deal()
        self.line_numbers: list[int] = []
        self.records_past_seat_log = 0
        self._expected_entries = deque(self.match.round.entries)  # the file must have these next
        self._canonical_bytes = bytearray(header_line(header))

    @property
    def is_complete(self) -> bool:
        return not self._expected_entries and self.match.outcome is not None

    @property
    def digest(self) -> str:
        return sha256(self._canonical_bytes).hexdigest()

    def accept_canonical(self, line: bytes, line_number: int) -> bool:
        """The fast path: accept a line, without parsing it, if it is exactly the expected bytes.

        A legal action is played even when the bytes then differ. `accept` will not repeat it.
        """
        expected_entries = self._expected_entries
        if expected_entries:
            if entry_line(expected_entries[0]) != line:
                return False
            expected_entries.popleft()
        else:
            round = self.match.round
            player, action = _PLAYER_AND_ACTION_BY_PREFIX.get(
                line.partition(_CARD_KEY)[0], _NO_PLAYER_AND_ACTION
            )
            # A line that lacks its line feed may be truncated, so its action is not played.
            if player != round.mover or action not in round.legal or line[-1] != _LINE_FEED:
                return False
            log, action_index = round.entries, len(round.entries)
            round.step(action)
            line_matches = entry_line(log[action_index]) == line
            if not line_matches or len(log) > action_index + 1:
                if not round.legal:
                    self.match.finish_round()
                first_unmatched_index = action_index + 1 if line_matches else action_index
                expected_entries.extend(log[first_unmatched_index:])
                if self.match.round is not round:
                    expected_entries.extend(self.match.round.entries)
            if not line_matches:
                return False
        self._canonical_bytes += line
        self.line_numbers.append(line_number)
        return True

    def accept(self, record: Mapping[str, Any], line_number: int) -> None:
        """Accept a parsed record, or raise a `ReplayError` without a line number."""
        entry = entry_from_record(record, self.header.recorded)
        if not self._expected_entries:
            play_entry(self.match, entry)
            self._expected_entries.extend(self.match.log().since(len(self.line_numbers)))
        if not self.line_numbers and entry[0] == "deal" and (round_number := entry[1]) > 1:
            raise ReplayError(
                f"the records start at round {quote(round_number)}, so this is an excerpt such as "
                "replay --round prints; only a replay that starts at round 1 can be verified",
                code="mismatch",
            )
        if entry != self._expected_entries[0]:
            raise mismatch_error(record_of(self._expected_entries[0]), record_of(entry))
        self._canonical_bytes += entry_line(self._expected_entries.popleft())
        self.line_numbers.append(line_number)


def play_entry(match: Match, entry: Entry) -> None:
    """Make the entry's move, or raise a `ReplayError` without a line number."""
    round, record_type = match.round, entry[0]
    if match.outcome:
        message = f"expected a header or the end of the file after game_end, found {record_type}"
        raise ReplayError(message, code="mismatch")
    hint = f"it is seat {round.mover}'s turn; {describe_legal_actions(round.legal)}"
    if not round.legal:
        hint = "the round cannot be scored, as its score depends on an unknown card"
    if record_type not in MOVE_TYPES:  # a move is an action, a stop or a forfeit
        message = f"expected an action, found {record_text(record_of(entry))}; {hint}"
        raise ReplayError(message, code="mismatch")
    if record_type in ACTION_KINDS:
        action, player = action_of(entry), entry[1]
        if player != round.mover:
            raise ReplayError(f"seat {quote(player)} cannot {record_type}: {hint}", code="illegal")
        if action is None:
            raise ReplayError(f"there is no slot {quote(entry[2])}; {hint}", code="illegal")
        if action not in round.legal:
            raise ReplayError(round.illegal_action_error(action).message, code="illegal")
    try:
        match.apply_entry(entry)
    except IllegalAction as error:
        raise ReplayError(f"{error.message}; {hint}", code="illegal") from None


def record_text(record: Mapping[str, Any]) -> str:
    # Not orjson, which cannot write a huge integer or broken Unicode.
    return shorten(json.dumps(record, separators=(",", ":"), ensure_ascii=False), _MAX_SHOWN_CHARS)


def mismatch_error(expected: Mapping[str, Any], actual: Mapping[str, Any]) -> ReplayError:
    key = next(key for key in expected if expected[key] != actual.get(key))
    return ReplayError(
        f'"{key}" is wrong: expected {record_text(expected)}, found {record_text(actual)}',
        code="mismatch",
    )
