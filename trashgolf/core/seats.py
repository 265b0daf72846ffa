"""Seat numbers: their limits, default names and turn order, and looking one up by name."""

from collections.abc import Sequence
from functools import cache

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import join_words, printable, quote, quote_with_type
from trashgolf.errors import InvalidArgument

MIN_PLAYERS, MAX_PLAYERS = 2, 12
DEFAULT_NAMES = tuple(f"P{seat}" for seat in range(MAX_PLAYERS))
# NEXT_SEAT_OF[seat_count][seat] is the seat that plays after `seat`.
NEXT_SEAT_OF = [(*range(1, seat_count), 0) for seat_count in range(MAX_PLAYERS + 1)]


def checked_seat(seat: object, seat_count: int) -> int:
    if type(seat) is int and 0 <= seat < seat_count:  # the fast path, since every view calls this
        return seat
    seat = to_builtin(seat)
    if isinstance(seat, bool) or not isinstance(seat, int):
        cause = f"a seat is a whole number, not {quote_with_type(seat)}"
    elif not 0 <= seat < seat_count:
        cause = f"there is no seat {quote(seat)}"
    else:
        return int(seat)
    raise InvalidArgument(f"{cause}; the seats are 0 to {seat_count - 1}")


def seat_named(names: Sequence[str], word: str) -> int:
    """Return the seat that `word` means: a player's name, a number such as `1`, or `seat1`."""
    seats = [seat for seat, name in enumerate(names) if word in {name, str(seat), f"seat{seat}"}]
    seats = seats or [seat for seat, name in enumerate(names) if word.casefold() == name.casefold()]
    if len(seats) > 1:
        spellings = (seat if f"seat{seat}" in names else f"seat{seat}" for seat in seats)
        unambiguous = join_words(spellings, "or")
        raise InvalidArgument(
            f"{quote(word)} could mean seat {join_words(seats, 'or')}; write {unambiguous}"
        )
    if not seats:
        players = f"{join_words(map(printable, names))}, in seats 0 to {len(names) - 1}"
        raise InvalidArgument(f"nobody is called {quote(word)}; the players are {players}")
    return seats[0]


@cache
def clockwise_after(seat: int, seat_count: int) -> tuple[int, ...]:
    """Return all seats in turn order, starting with the next one and ending with this one."""
    return (*range(seat + 1, seat_count), *range(seat + 1))
