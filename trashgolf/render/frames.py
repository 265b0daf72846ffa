"""A game as frames: the table after each deal and each move, computed by the engine."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

from attrs import frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf.core.events import Entry, Event, entry_of, record_of, visible_record
from trashgolf.engine.match import MOVE_TYPES, Match
from trashgolf.engine.round import Round
from trashgolf.engine.slots import slots_in
from trashgolf.engine.view_data import ViewData, build_view
from trashgolf.render.scene import Scene, scene_of
from trashgolf.render.working import working_text


@frozen
class Viewpoint(JsonMixin):
    """Who is watching a game: a `seat`, or with None an onlooker. Get one from `tg.viewpoint`.

    With `sees_every_move` they see each card that a player drew or peeked at, and with
    `sees_face_down` also the cards that nobody saw.
    """

    seat: int | None = None
    sees_every_move: bool = False
    sees_face_down: bool = False

    def sees(self, seat: int | None) -> bool:
        """Return whether this viewpoint sees everything that `seat` sees."""
        return self.sees_every_move or seat in {None, self.seat}


@frozen
class Frame:
    """The table after one deal or move, which `records` describe.

    `action_count` counts the actions made so far. Only a frame that ends a round has
    `working_by_seat`: each seat's score written out as a sum.
    """

    scene: Scene
    records: tuple[dict[str, Any], ...]
    action_count: int
    phase: str
    working_by_seat: tuple[str, ...]

    @property
    def record_type(self) -> str:
        return str(self.records[0]["type"])


class FrameBuilder:
    """Builds frames by replaying a `Game` on a separate `Match`. Give it the events in order.

    With `show_known`, a seat is shown the face-down cards that it knows.
    """

    def __init__(self, game: Any, viewpoint: Viewpoint, show_known: bool = True) -> None:
        self._player_names = game.players
        self._match: Match = game.at(0)._match
        self.viewpoint, self._show_known = viewpoint, show_known
        # An old recording has no `recorded` flag in its header, and the face-down cards of its
        # unscored round were made up.
        is_old_recording = game.recorded and not game._header.recorded
        self._first_made_up_round_number = len(game.scores) + 1 if is_old_recording else inf

    def frames(self, events: Iterable[Event], *, only_scored: bool = False) -> Iterator[Frame]:
        """Yield a frame for each deal and move, or with `only_scored` for each round's end."""
        for event in events:
            round = self._match.round
            if event.type == "deal" and not only_scored:
                yield self._frame(round, round.entries)
            elif event.type in MOVE_TYPES:
                log_length = len(round.entries)
                self._match.apply_entry(entry_of(event))
                if round.scores or not only_scored:
                    yield self._frame(round, round.entries[log_length:])

    def _frame(self, round: Round, entries: list[Entry]) -> Frame:
        seat, sees_every_move = self.viewpoint.seat, self.viewpoint.sees_every_move
        records = [
            record_of(entry) if sees_every_move else visible_record(entry, seat)
            for entry in entries
        ]
        view = build_view(ViewData, round, round.mover if sees_every_move else seat)
        shows_face_down = (
            self.viewpoint.sees_face_down and round.number < self._first_made_up_round_number
        )
        scene = scene_of(
            view,
            self._player_names,
            records,
            true_layouts=round.layouts if shows_face_down else None,
            show_known=self._show_known and not sees_every_move,
            missing_slots=_missing_slots(round),
        )
        working_by_seat = (
            working_text(round.rules, cards, round.score_items(owner), round.totals[owner])
            for owner, cards in enumerate(round.layouts if round.scores else ())
        )
        return Frame(scene, tuple(records), round.action_count, round.phase, tuple(working_by_seat))


def _missing_slots(round: Round) -> set[tuple[int, int]]:
    """Return (seat, slot) for each missing slot in Trash, from the seats' first score items."""
    seats = (seat for seat, count in enumerate(round.missing_counts) if count)
    return {
        (seat, slot) for seat in seats for slot in slots_in(round.score_items(seat)[0].slot_mask)
    }
