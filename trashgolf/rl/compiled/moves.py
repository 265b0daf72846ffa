"""The small moves that all games share."""

from typing import Any

import numpy as np

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.records import DRAW, NONE, RANK_COUNT, Game, Rules


@inlined
def pick_up(game: Game, action: int) -> None:
    if action == DRAW:
        game.stock_size -= 1
        game.held, game.held_is_public = game.stock[game.stock_size], False
    else:
        game.discard_size -= 1
        game.held, game.held_is_public = game.discard[game.discard_size], True
        game.in_discard[index(game.held)] -= 1


@inlined
def push_discard(game: Game, rank: int) -> None:
    game.discard[game.discard_size] = rank
    game.discard_size += 1
    game.in_discard[index(rank)] += 1
    game.held = NONE


@inlined
def clear_discard(game: Game) -> None:
    game.discard_size = 0
    for rank in range(RANK_COUNT):
        game.in_discard[rank] = 0


@inlined
def index(number: int) -> Any:
    """Unsigned, so that the compiler need not allow for counting from the end."""
    return np.uint64(number)


@inlined
def next_seat(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.seats else 0


@inlined
def count(mask: int) -> int:
    """The bits of a mask. The compiler knows this loop, and makes it one instruction."""
    bits, left = 0, np.int64(mask)
    while left:
        bits, left = bits + 1, left & left - 1
    return bits
