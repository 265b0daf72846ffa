"""Helpers that Golf and Trash share: moving cards to and from the piles, and bit arithmetic."""

from typing import Any

import numpy as np

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import DRAW, NO_CARD, RANK_COUNT, Rules, State


@inlined
def pick_up(game: State, action: int) -> None:
    if action == DRAW:
        game.stock_size -= 1
        game.held, game.held_is_public = game.stock[game.stock_size], False
    else:
        game.discard_size -= 1
        game.held, game.held_is_public = game.discard[game.discard_size], True
        game.discard_counts[unsigned(game.held)] -= 1


@inlined
def push_discard(game: State, rank: int) -> None:
    game.discard[game.discard_size] = rank
    game.discard_size += 1
    game.discard_counts[unsigned(rank)] += 1
    game.held = NO_CARD


@inlined
def clear_discard(game: State) -> None:
    game.discard_size = 0
    for rank in range(RANK_COUNT):
        game.discard_counts[rank] = 0


@inlined
def unsigned(index: int) -> Any:
    """Make an index unsigned, so that Numba leaves out its check for negative indexes."""
    return np.uint64(index)


@inlined
def next_seat(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.seat_count else 0


@inlined
def bit_count(mask: int) -> int:
    """Count the set bits. The compiler turns this loop into one instruction."""
    count, remaining = 0, np.int64(mask)
    while remaining:
        count, remaining = count + 1, remaining & (remaining - 1)
    return count
