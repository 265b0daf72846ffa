"""Verification of one game: play its recorded actions again, and compare every record."""

import json
from collections import deque
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from trashgolf._util.wording import quote, shorten
from trashgolf.core.actions import ALL_ACTIONS, DRAW, KINDS, Action, action_of, legal_in_words
from trashgolf.core.events import RECORD_KEYS, Entry, record_of
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.engine.match import MOVES, Match
from trashgolf.errors import IllegalAction, ReplayError
from trashgolf.replay.canonical import entry_line, header_line
from trashgolf.replay.header import Header
from trashgolf.replay.structure import read_entry

_MAX_SHOWN_CHARS = 1500  # enough for twelve layouts
_CARD_KEY = b',"card"'
_LINE_FEED = ord("\n")


def _line_start(player: int, action: Action) -> bytes:
    """An action's canonical line up to its first card, which is all that the mover chooses."""
    record = {"type": action.kind, "player": player, "slot": action.slot}
    entry = tuple(record.get(key, "") for key in RECORD_KEYS[action.kind])
    return entry_line(entry).partition(_CARD_KEY)[0]


_MOVE_BY_START = {
    _line_start(player, action): (player, action)
    for player in range(MAX_PLAYERS)
    for action in ALL_ACTIONS
}
_NO_MOVE = (-1, DRAW)


class Verifier:
    """A game as far as it has been read and found right.

    `match` is ahead of the file when the file ends before the records that follow from its
    last action. `lines` has the line of each record after the header. `unwitnessed` counts the
    records past the end of a seat log that it was checked against.
    """

    def __init__(self, header: Header, line: int) -> None:
        self.header = header
        self.line = line
        self.match = header.deal()
        self.lines: list[int] = []
        self.unwitnessed = 0
        self._due = deque(self.match.round.log)
        self._canonical = bytearray(header_line(header))

    @property
    def is_complete(self) -> bool:
        return not self._due and self.match.outcome is not None

    @property
    def digest(self) -> str:
        return sha256(self._canonical).hexdigest()

    def accept_canonical(self, line: bytes, number: int) -> bool:
        """The fast way, with no parsing: accept a line that is the right record to the byte.

        A legal action is played even when the bytes then differ. `accept` will not replay it.
        """
        due = self._due
        if due:
            if entry_line(due[0]) != line:
                return False
            due.popleft()
        else:
            round = self.match.round
            player, action = _MOVE_BY_START.get(line.partition(_CARD_KEY)[0], _NO_MOVE)
            # A line that lacks its line feed may be torn, and then its action never happened.
            if player != round.player or action not in round.legal or line[-1] != _LINE_FEED:
                return False
            log, logged = round.log, len(round.log)
            round.step(action)
            is_same = entry_line(log[logged]) == line
            if not is_same or len(log) > logged + 1:
                if not round.legal:
                    self.match.go_on()
                due.extend(log[logged + is_same :])
                if self.match.round is not round:
                    due.extend(self.match.round.log)
            if not is_same:
                return False
        self._canonical += line
        self.lines.append(number)
        return True

    def accept(self, record: Mapping[str, Any], number: int) -> None:
        """Accept a record in any spelling, or raise an error that has no line yet."""
        entry = read_entry(record, self.header.recorded)
        if not self._due:
            play_recorded(self.match, entry)
            self._due.extend(self.match.log().since(len(self.lines)))
        if not self.lines and entry[0] == "deal" and entry[1] > 1:
            raise ReplayError(
                f"the records start at round {quote(entry[1])}, so this is an excerpt such as "
                "replay --round prints; only a replay that starts at round 1 can be verified",
                code="mismatch",
            )
        if entry != self._due[0]:
            raise mismatch(record_of(self._due[0]), record_of(entry))
        self._canonical += entry_line(self._due.popleft())
        self.lines.append(number)


def play_recorded(match: Match, entry: Entry) -> None:
    """Make the move that a record has, or raise an error that has no line yet."""
    round, kind = match.round, entry[0]
    if match.outcome:
        message = f"expected a header or the end of the file after game_end, found {kind}"
        raise ReplayError(message, code="mismatch")
    awaited = f"it is seat {round.player}'s turn; {legal_in_words(round.legal)}"
    if not round.legal:
        awaited = "the round cannot be scored, as its score depends on an unknown card"
    if kind not in MOVES:
        message = f"expected an action, found {show(record_of(entry))}; {awaited}"
        raise ReplayError(message, code="mismatch")
    if kind in KINDS:
        action = action_of(entry)
        if entry[1] != round.player:
            raise ReplayError(f"seat {quote(entry[1])} cannot {kind}: {awaited}", code="illegal")
        if action is None:
            raise ReplayError(f"there is no slot {quote(entry[2])}; {awaited}", code="illegal")
        if action not in round.legal:
            raise ReplayError(round.refusal(action).message, code="illegal")
    try:
        match.play(entry)
    except IllegalAction as error:
        raise ReplayError(f"{error.message}; {awaited}", code="illegal") from None


def show(record: Mapping[str, Any]) -> str:
    # Not orjson, which cannot write a huge integer or broken Unicode.
    return shorten(json.dumps(record, separators=(",", ":"), ensure_ascii=False), _MAX_SHOWN_CHARS)


def mismatch(expected: Mapping[str, Any], found: Mapping[str, Any]) -> ReplayError:
    key = next(key for key in expected if expected[key] != found.get(key))
    return ReplayError(
        f'"{key}" is wrong: expected {show(expected)}, found {show(found)}', code="mismatch"
    )
