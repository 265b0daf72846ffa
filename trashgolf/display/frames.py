"""A game as a film: the table after each deal and each action, computed by the engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import frozen

from trashgolf.actions import KINDS, SLOT_KINDS, action_of
from trashgolf.display.scene import Scene, picture_seat
from trashgolf.display.working import round_working
from trashgolf.engine import start
from trashgolf.engine.state import State
from trashgolf.events import Entry
from trashgolf.header import Header
from trashgolf.replay.canonical import as_seen


class Eyes(NamedTuple):
    """Whose eyes: a seat's or, with None, an onlooker's; `draws` and `under` show more."""

    seat: int | None = None
    draws: bool = False
    under: bool = False


@frozen
class Frame:
    """The table after `entries`, when `actions` actions had been made.

    `working` is set in the frame that ends a round: each seat's sum in words.
    """

    scene: Scene
    entries: tuple[Entry, ...]
    actions: int
    phase: str
    working: tuple[str, ...]


def picture(header: Header, state: State, eyes: Eyes, entries: Iterable[Entry] = ()) -> Scene:
    """The table as it stands, with the slots that the entries changed marked."""
    changed: list[tuple[int, ...]] = [()] * state.seats
    for entry in entries:
        if entry[0] in SLOT_KINDS:
            changed[entry[1]] += (entry[2],)
        elif entry[0] == "reveal":
            changed[entry[1]] += entry[2]
    seats = tuple(
        picture_seat(
            header.game,
            state.rules,
            name,
            state.face_up(seat),
            total=state.totals[seat],
            is_out=seat == state.out,
            missing=state.missing[seat],
            under=state.layouts[seat] if eyes.under else None,
            changed=changed[seat],
        )
        for seat, name in enumerate(header.players)
    )
    return Scene(
        header.game,
        state.round,
        seats,
        state.player if state.legal else None,
        len(state.stock),
        state.discard[-1] if state.discard else None,
        state.player if state.held else None,
        state.held or None if eyes.draws else state.held_as_seen(eyes.seat),
    )


class Camera:
    """Follows a game on a table of its own. Feed it the game's entries in order."""

    def __init__(self, header: Header, eyes: Eyes) -> None:
        self._header = header
        self._state = start(header)
        self.eyes = eyes

    def film(self, entries: Iterable[Entry]) -> Iterator[Frame]:
        for entry in entries:
            if entry[0] == "deal":
                yield self._frame(self._state, [entry])
            elif entry[0] in KINDS or entry[0] in {"stop", "forfeit"}:
                yield self._play(entry)

    def _play(self, entry: Entry) -> Frame:
        state = self._state
        before, logged = state.copy(), state.log_length()
        if action := action_of(entry):
            state.step(action)
            if state.round > before.round:
                # The next deal has swept the table, so play the round's end again without it.
                state = before.played_as_last_round(action)
                return self._frame(state, state.entries(logged)[:-1])
        elif entry[0] == "stop":
            state.stop()
        else:
            state.forfeit(*entry[1:])
        return self._frame(state, state.entries(logged))

    def _frame(self, state: State, entries: list[Entry]) -> Frame:
        scene = picture(self._header, state, self.eyes, entries)
        ends_round = any(entry[0] == "round_end" for entry in entries)
        if not self.eyes.draws:
            entries = [as_seen(entry, self.eyes.seat) for entry in entries]
        working = round_working(state) if ends_round else ()
        return Frame(scene, tuple(entries), state.action_count, state.phase, working)
