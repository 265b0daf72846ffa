"""Move scripts: actions, `stop` and `resign`, each with or without its player in front."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from select import select
from typing import IO, NamedTuple

from trashgolf.errors import IllegalAction
from trashgolf.game.game import Game
from trashgolf.stream import Source
from trashgolf.text import listed, printable, quote
from trashgolf.typed.lines import MIB, Line, read_arrivals, unquoted, without_comment

MAX_SCRIPT_BYTES = 16 * MIB

# A tab parts moves too, unless it stands within one, as between a spreadsheet's columns.
_SEPARATOR = re.compile(r"[,;]|(?<=[^:\s]) *\t\s*+(?![0-9]++(?!\s*:))")


class Move(NamedTuple):
    """`source` and `line` say where it was written."""

    text: str
    source: str
    line: int | None


class Script:
    """Moves from several sources in turn. A source is read only as far as moves are needed."""

    def __init__(self) -> None:
        self._stream: Iterator[list[Line]] | None = None
        self._stream_is_begun = False
        self._arrived: deque[Iterator[Move]] = deque()
        self.reading = ""  # the source that a fault in reading belongs to

    def add_file(self, source: Source, name: str) -> None:
        """Add a file, read whole now, so that a bad one is refused before anything is played."""
        self.reading = name
        blocks = [
            (lines[0][0], "\n".join(text for _, text in lines))
            for lines in read_arrivals(source, "a move script", MAX_SCRIPT_BYTES)
            if lines
        ]
        lines = (line for first, text in blocks for line in enumerate(text.split("\n"), first))
        self._arrived.append(_moves(lines, name))

    def add_text(self, text: str, name: str) -> None:
        self._arrived.append(_moves(((None, line) for line in text.splitlines()), name))

    def add_stream(self, stream: IO[bytes], name: str) -> None:
        """Add the last source, such as standard input."""
        self.reading, self._file = name, stream
        self._stream = read_arrivals(stream, "a move script", MAX_SCRIPT_BYTES)

    def next_move(self, wait: bool = True) -> Move | None:
        """The next move. Without `wait`, only one that is there to be had from a begun source."""
        while True:
            while self._arrived:
                if move := next(self._arrived[0], None):
                    return move
                self._arrived.popleft()
            if not self._stream or not (wait or (self._stream_is_begun and _is_ready(self._file))):
                return None
            self._stream_is_begun = True
            if (lines := next(self._stream, None)) is None:
                return None
            self._arrived.append(_moves(lines, self.reading))


def _is_ready(file: IO[bytes]) -> bool:
    """Whether a read would return at once. A pipe's writer may be waiting for us to end."""
    try:
        return file.seekable() or bool(select([file], [], [], 0)[0])
    except OSError:  # Windows cannot ask a pipe
        return False


def _moves(lines: Iterable[tuple[int | None, str]], name: str) -> Iterator[Move]:
    for number, line in lines:
        for part in _SEPARATOR.split(without_comment(line)) if line else ():
            if text := unquoted(part).strip('"').strip():
                yield Move(text, name, number)


def apply_move(game: Game, text: str, own_seats: Sequence[int]) -> None:
    """Make a scripted move, or raise `IllegalAction`. The script speaks for `own_seats`."""
    who, colon, move = text.rpartition(":")
    if game.player is None:
        raise IllegalAction(f"{quote(text)} is left over: the game has ended")
    seat = _seat_named(game.players, who.strip()) if colon else game.player
    word = move.strip().lower()
    if word == "resign" and seat in own_seats:
        game.forfeit(seat)
    elif seat != game.player:
        mover, named = (printable(game.players[one]) for one in (game.player, seat))
        raise IllegalAction(f"it is {mover}'s turn (seat {game.player}), not {named}'s")
    elif word == "stop":
        game.stop()
    else:
        game.apply(move.strip())


def _seat_named(names: Sequence[str], who: str) -> int:
    seats = [seat for seat, name in enumerate(names) if who in {name, str(seat)}]
    seats = seats or [seat for seat, name in enumerate(names) if who.casefold() == name.casefold()]
    if len(seats) > 1:
        raise IllegalAction(f"{quote(who)} could mean seat {listed(seats, 'or')}; leave it out")
    if not seats:
        known = listed(map(printable, names))
        raise IllegalAction(f"nobody is called {quote(who)}; the players are {known}")
    return seats[0]
