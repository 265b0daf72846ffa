"""Helpers that Golf and Trash share: moving cards to and from the piles, and bit arithmetic."""

from typing import Any

import numpy as np

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import DRAW, NO_CARD, RANK_COUNT, CompiledRules, GameState


@inlined
def pick_up(state: GameState, action: int) -> None:
    if action == DRAW:
        state.stock_size -= 1
        state.held_rank, state.held_is_public = state.stock[state.stock_size], False
    else:
        state.discard_size -= 1
        state.held_rank, state.held_is_public = state.discard[state.discard_size], True
        state.discard_rank_counts[unsigned(state.held_rank)] -= 1


@inlined
def push_discard(state: GameState, rank: int) -> None:
    state.discard[state.discard_size] = rank
    state.discard_size += 1
    state.discard_rank_counts[unsigned(rank)] += 1
    state.held_rank = NO_CARD


@inlined
def clear_discard(state: GameState) -> None:
    state.discard_size = 0
    for rank in range(RANK_COUNT):
        state.discard_rank_counts[rank] = 0


@inlined
def unsigned(index: int) -> Any:
    """Make an index unsigned, so that Numba leaves out its check for negative indexes."""
    return np.uint64(index)


@inlined
def next_seat(rules: CompiledRules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.seat_count else 0


@inlined
def bit_count(mask: int) -> int:
    """Count the set bits. The compiler turns this loop into one instruction."""
    count, remaining = 0, np.int64(mask)
    while remaining:
        count, remaining = count + 1, remaining & (remaining - 1)
    return count
