"""A game as a film: the table after each deal and each move, computed by the engine."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from attrs import frozen

from trashgolf.core.events import Entry, Event, entry_of, record_of, record_seen
from trashgolf.engine.match import MOVES
from trashgolf.engine.round import Round
from trashgolf.engine.sight import Sight, sight_of
from trashgolf.render.scene import Scene, scene_of
from trashgolf.render.working import working
from trashgolf.replay.header import Header


class Audience(NamedTuple):
    """Who is watching: a seat, or with None an onlooker. The flags show more than anyone saw."""

    seat: int | None = None
    sees_every_move: bool = False
    sees_face_down: bool = False
    is_reminded: bool = True  # of the face-down cards that it knows


@frozen
class Frame:
    """The table after `records`, when `actions` actions had been made.

    `working` is set in the frame that ends a round: each seat's sum in words.
    """

    scene: Scene
    records: tuple[dict[str, Any], ...]
    actions: int
    phase: str
    working: tuple[str, ...]

    @property
    def kind(self) -> str:
        return str(self.records[0]["type"])


class Camera:
    """Follows a `Game` on a table of its own. Feed it the game's events in order."""

    def __init__(self, game: Any, audience: Audience) -> None:
        self._header = Header(
            game.game, game.seed, game.players, game.rules, game.stack, restack=game.restack
        )
        self._match = self._header.deal()
        self.audience = audience

    def film(self, events: Iterable[Event], *, only_scored: bool = False) -> Iterator[Frame]:
        """With `only_scored`, just the frames that end a round, which is far quicker."""
        for event in events:
            table = self._match.round
            if event.type == "deal" and not only_scored:
                yield self._frame(table, table.log)
            elif event.type in MOVES:
                logged = len(table.log)
                self._match.play(entry_of(event))
                if table.scores or not only_scored:
                    yield self._frame(table, table.log[logged:])

    def _frame(self, table: Round, entries: list[Entry]) -> Frame:
        seat, sees_every_move, sees_face_down, is_reminded = self.audience
        records = [record_of(e) if sees_every_move else record_seen(e, seat) for e in entries]
        view = sight_of(
            Sight, self._header.game, table, table.player if sees_every_move else seat, None
        )
        scene = scene_of(
            view,
            self._header.players,
            records,
            table.layouts if sees_face_down else None,
            is_reminded and not sees_every_move,
        )
        sums = (
            working(table.rules, cards, table.items(owner), table.totals[owner])
            for owner, cards in enumerate(table.layouts if table.scores else ())
        )
        return Frame(scene, tuple(records), table.action_count, table.phase, tuple(sums))
