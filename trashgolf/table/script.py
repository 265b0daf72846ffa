"""Move scripts: actions, `stop` and `resign`, each with or without its player in front."""

import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from select import select
from typing import IO, NamedTuple

from trashgolf._util.lines import MIB, Line, read_arrivals, unquoted, without_comment
from trashgolf._util.streams import Source
from trashgolf._util.wording import listed, printable, quote
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.errors import IllegalAction
from trashgolf.game.game import Game

MAX_SCRIPT_BYTES = 16 * MIB

# A tab parts moves too, unless it stands within one, as between a spreadsheet's columns.
_SEPARATOR = re.compile(r"[,;]|(?<=[^:\s]) *\t\s*+(?![0-9]++(?!\s*:))")


class _Move(NamedTuple):
    text: str
    source: str
    line: int | None


class Script:
    """Typed moves from several sources in turn. A stream is read only as far as it is needed.

    `place` is the name and line of the last move read, for telling where a fault lies.

    >>> game, script = tg.new_game("golf", players=["Ann", "Bob"]), tg.Script()
    >>> script.add_text("flip 1, Ann: flip 2; resign")
    >>> while script.play_next(game):
    ...     pass
    >>> game.winners
    (0,)
    """

    def __init__(self) -> None:
        self.place: tuple[str, int | None] = ("", None)
        self._stream: Iterator[list[Line]] | None = None
        self._stream_is_begun = False
        self._arrived: deque[Iterator[_Move]] = deque()

    def add_file(self, source: Source, name: str = "") -> None:
        """Add a file, read whole now, so that a bad one is refused before anything is played."""
        blocks = [
            (lines[0][0], "\n".join(text for _, text in lines))
            for lines in read_arrivals(source, "a move script", MAX_SCRIPT_BYTES)
            if lines
        ]
        lines = (line for first, text in blocks for line in enumerate(text.split("\n"), first))
        self._arrived.append(_moves(lines, name))

    def add_text(self, text: str, name: str = "") -> None:
        """Add moves parted by line ends, commas or semicolons."""
        self._arrived.append(_moves(((None, line) for line in text.splitlines()), name))

    def add_stream(self, stream: IO[bytes], name: str = "") -> None:
        """Add the last source, such as standard input."""
        self._stream_name, self._file = name, stream
        self._stream = read_arrivals(stream, "a move script", MAX_SCRIPT_BYTES)

    def play_next(self, game: Game, seats: Container[int] = range(MAX_PLAYERS)) -> bool:
        """Make the next move for one of `seats`, or return False if there is none.

        Raises `IllegalAction`, also for a move that is left over when the game has ended.
        """
        if text := self.next_move(wait=not game.is_over):
            _apply(game, text, seats)
        return bool(text)

    def next_move(self, *, wait: bool = True) -> str | None:
        """Return the next move's text. Without `wait`, only one that has already arrived."""
        while True:
            while self._arrived:
                if move := next(self._arrived[0], None):
                    self.place = move.source, move.line
                    return move.text
                self._arrived.popleft()
            if not self._stream or not (wait or (self._stream_is_begun and _is_ready(self._file))):
                return None
            self._stream_is_begun, self.place = True, (self._stream_name, None)
            if (lines := next(self._stream, None)) is None:
                return None
            self._arrived.append(_moves(lines, self._stream_name))


def _is_ready(file: IO[bytes]) -> bool:
    """Whether a read would return at once. A pipe's writer may be waiting for us to end."""
    try:
        return file.seekable() or bool(select([file], [], [], 0)[0])
    except OSError:  # Windows cannot ask a pipe
        return False


def _moves(lines: Iterable[tuple[int | None, str]], name: str) -> Iterator[_Move]:
    for number, line in lines:
        for part in _SEPARATOR.split(without_comment(line)) if line else ():
            if text := unquoted(part).strip('"').strip():
                yield _Move(text, name, number)


def _apply(game: Game, text: str, own_seats: Container[int]) -> None:
    who, colon, move = text.rpartition(":")
    if game.player is None:
        raise IllegalAction(f"{quote(text)} is left over: the game has ended", reason="over")
    seat = seat_named(game.players, who.strip()) if colon else game.player
    word = move.strip().lower()
    if word == "resign" and seat in own_seats:
        game.forfeit(seat)
    elif seat != game.player:
        mover, named = (printable(game.players[one]) for one in (game.player, seat))
        raise IllegalAction(
            f"it is {mover}'s turn (seat {game.player}), not {named}'s", reason="turn"
        )
    elif word == "stop":
        game.stop()
    else:
        game.apply(move.strip())


def seat_named(names: Sequence[str], who: str) -> int:
    seats = [seat for seat, name in enumerate(names) if who in {name, str(seat)}]
    seats = seats or [seat for seat, name in enumerate(names) if who.casefold() == name.casefold()]
    if len(seats) > 1:
        raise IllegalAction(f"{quote(who)} could mean seat {listed(seats, 'or')}; leave it out")
    if not seats:
        known = listed(map(printable, names))
        raise IllegalAction(f"nobody is called {quote(who)}; the players are {known}")
    return seats[0]
