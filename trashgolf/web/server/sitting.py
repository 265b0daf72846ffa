"""A table's seating and its game, with the files that keep them."""

from contextlib import ExitStack
from pathlib import Path

import trashgolf as tg
from trashgolf import render
from trashgolf._util import locked, replacing
from trashgolf.web.server.seating import Seating


class Sitting:
    """Change it, and then `save`. It holds its files until it is closed.

    `scored` is the table as the last scored round left it, and `last_move` the number of events
    before those of the move to show.
    """

    def __init__(self, path: Path, new: Seating | None = None) -> None:
        self._path = path
        self._journal: tg.Journal | None = None
        self._game: tg.Game | None = None
        with ExitStack() as held:
            held.enter_context(locked(path))
            held.callback(self._close_journal)
            self._saved = b"" if new else path.read_bytes()
            self.seating = new or Seating.loads(self._saved)
            if self.seating.number:
                self._journal = tg.Journal.resume(self.replay_path(self.seating.number))
                self._follow(self._journal.game)
            self.seating.check(self._game)
            self.save()
            self.close = held.pop_all().close

    @property
    def game(self) -> tg.Game:
        if self._game is None:
            raise tg.IllegalAction("the cards have not been dealt")
        return self._game

    @property
    def phase(self) -> str:
        """`lobby`, `play`, `scored` while a round's working waits to be read, or `over`."""
        if self._game is None:
            return "lobby"
        if self._game.is_over:
            return "over"
        return "scored" if self.shows_working else "play"

    @property
    def shows_working(self) -> bool:
        """If so the next deal is not seen, even where the game is then stopped."""
        return len(self.game.scores) > self.seating.rounds_read

    @property
    def moment(self) -> list[int]:
        """A request names the moment that it was meant for, so a late one can be refused."""
        return [self.seating.number, len(self._game.events if self._game else self.seating.seats)]

    def replay_path(self, number: int) -> Path:
        return self._path.with_name(f"{self._path.stem}-{number}.jsonl")

    def plays_itself(self, view: tg.View) -> bool:
        """A person begins their own turn, even if there is only one way to."""
        return len(view.legal) == 1 and view.phase != "start" and not self.seating.manual

    def play(self, move: str, seat: int) -> None:
        before = len(self.game.events)
        self.game.apply(move, player=seat)
        self.last_move = before
        self._film()

    def go_on(self) -> None:
        """To the next round, or else to a new game."""
        if self.phase != "scored":
            self._follow(self.seating.deal())
            self.seating.number += 1
        self.seating.rounds_read, self.seating.ready = len(self.game.scores), []
        self.last_move = len(self.game.events)

    def save(self) -> None:
        """The replay goes first, so the seating never names a game that is not there."""
        if self._game:
            if not self._journal or self._journal.game is not self._game:
                self._close_journal()
                # One that is there was dealt just before a crash, and nobody has seen it.
                path = self.replay_path(self.seating.number)
                self._journal = tg.Journal(self._game, path, overwrite=not _has_moves(path))
            if self._journal.written != len(self._game.events):
                self._journal.write()
        if (seating := self.seating.dumps()) != self._saved:
            with replacing(self._path) as file:
                file.write(seating)
            self._saved = seating

    def _follow(self, game: tg.Game) -> None:
        self._game, self.last_move = game, len(game.events)
        self._camera, self._filmed = render.Camera(game, tg.Viewpoint()), 0
        self.scored: render.Frame | None = None
        self._film()

    def _film(self) -> None:
        events = self.game.events
        for frame in self._camera.film(events[self._filmed :], only_scored=True):
            self.scored = frame
        self._filmed = len(events)

    def _close_journal(self) -> None:
        if self._journal:
            self._journal.close()


def _has_moves(path: Path) -> bool:
    return path.exists() and tg.load(path).action_count > 0
