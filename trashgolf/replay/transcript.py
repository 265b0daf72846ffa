"""Verification of one game: play its recorded actions again, and compare every record."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Any

from trashgolf.actions import ALL_ACTIONS, DRAW, KINDS, Action, action_of, describe_legal
from trashgolf.engine import start
from trashgolf.engine.state import State
from trashgolf.errors import IllegalAction, ReplayError
from trashgolf.events import RECORD_KEYS, Entry, record_of
from trashgolf.header import Header
from trashgolf.replay.canonical import entry_line, header_line
from trashgolf.replay.structure import read_entry
from trashgolf.rules.resolve import MAX_PLAYERS
from trashgolf.text import quote, shorten

_SHOWN_RECORD = 1500  # enough for twelve layouts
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


class Transcript:
    """A game as far as it has been read and found right.

    `state` is ahead of the file when the file ends before the records that follow from its
    last action. `lines` has the line of each record after the header. `unwitnessed` counts the
    records past the end of a seat log that it was checked against.
    """

    def __init__(self, header: Header, line: int) -> None:
        self.header = header
        self.line = line
        self.state = start(header)
        self.lines: list[int] = []
        self.unwitnessed = 0
        self._due = deque(self.state.entries())
        self._hash = sha256(header_line(header))

    @property
    def is_complete(self) -> bool:
        return not self._due and not self.state.legal

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def accept_canonical(self, line: bytes, number: int) -> bool:
        """Accept the line if it is, to the byte, a right next record.

        A legal action is played even when the bytes then differ. `accept` sees that it was.
        """
        due = self._due
        if due:
            if entry_line(due[0]) != line:
                return False
            due.popleft()
        else:
            state = self.state
            player, action = _MOVE_BY_START.get(line.partition(_CARD_KEY)[0], _NO_MOVE)
            # A line that lacks its line feed may be torn, and then its action never happened.
            if player != state.player or action not in state.legal or line[-1] != _LINE_FEED:
                return False
            log, logged = state.log, len(state.log)
            state.step(action)
            is_same = entry_line(log[logged]) == line
            if not is_same or len(log) > logged + 1:
                due.extend(state.entries(len(self.lines) + is_same))
            if not is_same:
                return False
        self._hash.update(line)
        self.lines.append(number)
        return True

    def accept(self, record: Mapping[str, Any], number: int) -> None:
        """Accept a record in any spelling, or raise an error that has no line yet."""
        entry = read_entry(record)
        if not self._due:
            self._play(entry)
            self._due.extend(self.state.entries(len(self.lines)))
        if not self.lines and entry[0] == "deal" and entry[1] > 1:
            raise ReplayError(excerpt_note(entry[1]), code="mismatch")
        if entry != self._due[0]:
            raise mismatch(record_of(self._due[0]), record_of(entry))
        self._hash.update(entry_line(self._due.popleft()))
        self.lines.append(number)

    def _play(self, entry: Entry) -> None:
        state, kind = self.state, entry[0]
        if not state.legal:
            message = f"expected a header or the end of the file after game_end, found {kind}"
            raise ReplayError(message, code="mismatch")
        awaited = f"it is seat {state.player}'s turn; {describe_legal(state.legal)}"
        if kind not in {*KINDS, "stop", "forfeit"}:
            message = f"expected an action, found {show(record_of(entry))}; {awaited}"
            raise ReplayError(message, code="mismatch")
        try:
            if kind == "stop":
                return state.stop()
            if kind == "forfeit":
                return state.forfeit(*entry[1:])
        except IllegalAction as error:
            raise ReplayError(f"{error.message}; {awaited}", code="illegal") from None
        action = action_of(entry)
        if entry[1] != state.player:
            raise ReplayError(f"seat {quote(entry[1])} cannot {kind}: {awaited}", code="illegal")
        if action is None:
            raise ReplayError(f"there is no slot {quote(entry[2])}; {awaited}", code="illegal")
        if action not in state.legal:
            raise ReplayError(state.refusal(action).message, code="illegal")
        return state.step(action)


def decisions(game: Transcript) -> Iterator[tuple[int, State, Entry]]:
    """For each action: its line, the state before it (one object, which moves on) and its entry."""
    state = start(game.header)
    for line, entry in zip(game.lines, game.state.entries(), strict=False):
        if action := action_of(entry):
            yield line, state, entry
            state.step(action)


def excerpt_note(first_round: int) -> str:
    return (
        f"the records start at round {quote(first_round)}, so this is an excerpt such as "
        "replay --round prints; only a replay that starts at round 1 can be verified or resumed"
    )


def show(record: Mapping[str, Any]) -> str:
    # Not orjson, which cannot write a huge integer or broken Unicode.
    return shorten(json.dumps(record, separators=(",", ":"), ensure_ascii=False), _SHOWN_RECORD)


def mismatch(expected: Mapping[str, Any], found: Mapping[str, Any]) -> ReplayError:
    key = next(key for key in expected if expected[key] != found.get(key))
    return ReplayError(
        f'"{key}" is wrong: expected {show(expected)}, found {show(found)}', code="mismatch"
    )
