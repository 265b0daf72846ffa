"""Move scripts: actions, `stop` and `resign`, each with or without its player in front."""

import io
import os
import re
import stat
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from select import select
from typing import IO, NamedTuple

from trashgolf._util.lines import (
    MIB,
    Line,
    LineError,
    read_line_batches,
    read_lines,
    unquoted,
    without_comment,
)
from trashgolf._util.streams import MAX_LINE_BYTES, Source
from trashgolf._util.wording import printable, quote
from trashgolf.core.seats import MAX_PLAYERS, checked_seat, seat_named
from trashgolf.errors import IllegalAction, InvalidArgument
from trashgolf.game.game import Game

MAX_SCRIPT_BYTES = 16 * MIB

# A tab separates moves too, except after `Ann:` or before a slot number, as in `flip<TAB>3`.
_SEPARATOR = re.compile(r"[,;]|(?<=[^:\s]) *\t\s*+(?![0-9]++(?!\s*:))")


class ScriptMove(NamedTuple):
    """One move of a script.

    `text` is the move as typed, with any player's name. `player_name` is the last player named on
    the line so far.
    """

    text: str
    player_name: str | None
    text_without_name: str
    source_name: str
    line_number: int | None

    def seat(self, names: Sequence[str]) -> int | None:
        """Return the seat that the script names for this move, if it names one."""
        try:
            return None if self.player_name is None else seat_named(names, self.player_name)
        except InvalidArgument as error:
            raise IllegalAction(error.message) from None

    def check_turn(self, seat: int, mover: int, names: Sequence[str]) -> None:
        """Raise if it is not `seat`'s turn. Only `NAME: resign` is allowed at any time."""
        is_resignation = self.text_without_name.lower() == "resign"
        is_name_implied = self.player_name is not None and ":" not in self.text
        if seat != mover and (is_name_implied or not is_resignation):
            mover_name, seat_name = printable(names[mover]), printable(names[seat])
            message = f"it is {mover_name}'s turn (seat {mover}), not {seat_name}'s"
            if is_resignation:
                message += f'; to resign out of turn, write "{seat_name}: resign"'
            raise IllegalAction(message, reason="turn")


class Script:
    """Typed moves from several sources in turn. A stream is read only as far as it is needed.

    A player's name applies to the moves after it, until the next name or the end of the line.
    `place` is the source's name and the line of the last move read, for use in error messages.
    `last_seat` is the seat that made the last move, or None.

    >>> game, script = tg.new_game("golf", players=["Ann", "Bob"]), tg.Script()
    >>> script.add_text("Ann: flip 1, flip 2; Bob: resign")
    >>> while script.play_next(game):
    ...     pass
    >>> game.winners
    (0,)
    """

    def __init__(self) -> None:
        self.place: tuple[str, int | None] = ("", None)
        self.last_seat: int | None = None
        self._stream_line_batches: Iterator[list[Line]] | None = None
        self._stream_has_started = False
        self._unread_moves: deque[Iterator[ScriptMove]] = deque()  # an iterator for each source

    def add_file(self, source: Source, name: str = "") -> None:
        """Add a file, read whole now, so that a bad one is refused before anything is played."""
        lines = read_lines(source, "a move script", MAX_SCRIPT_BYTES)
        for line_number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE_BYTES:
                raise LineError("the line is longer than 1 MiB", line_number)
        self._unread_moves.append(_parse_moves(enumerate(lines, 1), name))

    def add_text(self, text: str, name: str = "") -> None:
        """Add moves separated by line ends, commas or semicolons."""
        self._unread_moves.append(_parse_moves(((None, line) for line in text.splitlines()), name))

    def add_stream(self, stream: IO[bytes], name: str = "") -> None:
        """Add the last source, such as standard input."""
        self._stream_name, self._stream = name, stream
        self._stream_line_batches = read_line_batches(stream, "a move script", MAX_SCRIPT_BYTES)

    def play_next(
        self, game: Game, seats: Container[int] = range(MAX_PLAYERS), *, seat: int | None = None
    ) -> bool:
        """Make the next move for one of `seats`, or return False if there is none.

        With `seat`, every move is made for that player, and may not name another or `stop`.
        Raises `IllegalAction`, also for a move that is left over when the game has ended.
        """
        fixed_seat = None if seat is None else checked_seat(seat, len(game.players))
        if move := self._read_move(wait=not game.is_over):
            self.last_seat = _apply_move(game, move, seats, fixed_seat)
        return move is not None

    def next_move(self, *, wait: bool = True) -> str | None:
        """Return the next move as it was typed, or None. Without `wait`, never block for input."""
        move = self._read_move(wait)
        return move.text if move else None

    def _read_move(self, wait: bool) -> ScriptMove | None:
        while True:
            while self._unread_moves:
                if move := next(self._unread_moves[0], None):
                    self.place = move.source_name, move.line_number
                    return move
                self._unread_moves.popleft()
            if not self._stream_line_batches:
                return None
            if not wait and not (
                self._stream_has_started and _can_read_without_blocking(self._stream)
            ):
                return None
            self._stream_has_started, self.place = True, (self._stream_name, None)
            if (lines := next(self._stream_line_batches, None)) is None:
                return None
            self._unread_moves.append(_parse_moves(lines, self._stream_name))


def _can_read_without_blocking(file: IO[bytes]) -> bool:
    """A read that blocks could deadlock with a pipe's writer."""
    try:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            return True
        readable_files, _, _ = select([file], [], [], 0)
        return bool(readable_files)
    except io.UnsupportedOperation:  # it has no file descriptor, as with BytesIO
        return file.seekable()
    except OSError:  # on Windows, `select` does not work on a pipe
        return False


def iter_moves(script: Script) -> Iterator[ScriptMove]:
    while move := script._read_move(wait=True):
        yield move


def _parse_moves(lines: Iterable[tuple[int | None, str]], source_name: str) -> Iterator[ScriptMove]:
    for line_number, line in lines:
        player_name = None
        for part in _SEPARATOR.split(without_comment(line)) if line else ():
            if text := unquoted(part).strip('"').strip():
                prefix, colon, rest = text.rpartition(":")
                player_name = prefix.strip() if colon else player_name
                yield ScriptMove(text, player_name, rest.strip(), source_name, line_number)


def _apply_move(
    game: Game, move: ScriptMove, allowed_seats: Container[int], fixed_seat: int | None
) -> int:
    """Check and make the move, and return its seat. With `fixed_seat`, only that seat may move."""
    if game.player is None:
        raise IllegalAction(f"{quote(move.text)} is left over: the game has ended", reason="over")
    names, lowercase_move = game.players, move.text_without_name.lower()
    default_seat = game.player if fixed_seat is None else fixed_seat
    named_seat = move.seat(names)
    seat = default_seat if named_seat is None else named_seat
    if fixed_seat is not None and (seat != fixed_seat or lowercase_move == "stop"):
        refused = "stop the game" if seat == fixed_seat else f"move for {printable(names[seat])}"
        message = f"{printable(names[fixed_seat])} alone cannot {refused}"
        raise IllegalAction(message, reason="rule" if seat == fixed_seat else "turn")
    move.check_turn(seat, game.player, names)
    if seat not in allowed_seats:
        raise IllegalAction(f"a script cannot move for {printable(names[seat])}", reason="turn")
    if lowercase_move == "resign":
        game.forfeit(seat)
    elif lowercase_move == "stop":
        game.stop()
    else:
        game.apply(move.text_without_name)
    return seat
