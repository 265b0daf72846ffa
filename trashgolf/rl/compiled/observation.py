"""Writes a seat's observation of a game for the loops in kernels.py, as `rl.observe` would.

An observation's fields are in the order of `rl.observation_fields`. Seats go
clockwise from the observer. For speed, a flag is often used as a 0 or 1, in place of an `if`,
and `unsigned` makes Numba skip its check for a negative index.
An encoding is a version of the observation. Encoding 2 is encoding 1 with more fields at its end.
"""

import numpy as np

from trashgolf.rl.compiled.common import next_seat, unsigned
from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import (
    NO_CARD,
    NOT_REVEALED,
    PHASE_OVER,
    RANK_COUNT,
    Array,
    CompiledRules,
    GameState,
)

_TOTAL_SCALE = 50  # totals are scaled to between -1 and 1, and a total of 50 becomes 0.5
_PHASE_COUNT = PHASE_OVER + 1


@inlined
def write_encoding_1(
    observation: Array, state: GameState, rules: CompiledRules, observer: int
) -> int:
    """Fill an array of zeros with encoding 1, and return where it ends."""
    held_start: int = rules.seat_count * rules.slot_count * (RANK_COUNT + 1)
    top_discard_start = held_start + RANK_COUNT
    phase_start = top_discard_start + RANK_COUNT
    unseen_start = _write_seat_fields(
        observation, phase_start + _PHASE_COUNT, state, rules, observer
    )
    for rank in range(RANK_COUNT):  # the `unseen` field
        observation[unsigned(unseen_start + rank)] = (
            rules.pack_rank_counts[rank] - state.discard_rank_counts[rank]
        )
    _write_layouts(observation, state, rules, observer, unseen_start)
    sees_held = (state.held_rank != NO_CARD) & (state.held_is_public | (state.mover == observer))
    observation[unsigned(held_start + max(state.held_rank, 0))] = sees_held
    observation[unsigned(unseen_start + max(state.held_rank, 0))] -= np.float32(sees_held)
    if state.discard_size:
        observation[
            unsigned(top_discard_start + state.discard[unsigned(state.discard_size - 1)])
        ] = 1
    observation[unsigned(phase_start + state.phase)] = 1
    _counts_to_fractions(observation, unseen_start, rules)
    stock_ranks_start = unseen_start + RANK_COUNT
    if state.reshuffle_count and not rules.hides_draws:  # the `stock_ranks` field
        for index in range(state.stock_size):
            observation[unsigned(stock_ranks_start + state.stock[index])] += np.float32(1)
        if state.held_rank != NO_CARD and not sees_held:
            observation[stock_ranks_start + state.held_rank] += 1
        _counts_to_fractions(observation, stock_ranks_start, rules)
        observation[stock_ranks_start + RANK_COUNT] = 1  # the `reshuffled` field
    progress_start = stock_ranks_start + RANK_COUNT + 1
    observation[progress_start] = state.stock_size / rules.card_count
    observation[progress_start + 1] = min(state.turn_count / rules.max_turns, 1)
    observation[progress_start + 2] = state.round_number / rules.max_rounds
    return progress_start + 3


@inlined
def append_encoding_2(
    observation: Array, start: int, state: GameState, rules: CompiledRules, observer: int
) -> None:
    """Add the fields that encoding 2 has after encoding 1: `known`, `seen_by`, `held_seen_by`."""
    known_offset, seat = start, observer
    seen_by_offset = start + rules.seat_count * rules.slot_count * RANK_COUNT
    for _ in range(rules.seat_count):
        known_mask = _known_mask(state, seat, observer)
        for slot_index in range(rules.slot_count):
            if (known_mask >> slot_index) & 1:
                observation[known_offset + state.layouts[seat, slot_index]] = 1
            private_mask = state.face_down_masks[seat] & state.seen_by_owner_masks[seat]
            observation[seen_by_offset] = (private_mask >> slot_index) & 1
            public_mask = state.face_down_masks[seat] & state.seen_by_all_masks[seat]
            observation[seen_by_offset + 1] = (public_mask >> slot_index) & 1
            known_offset, seen_by_offset = known_offset + RANK_COUNT, seen_by_offset + 2
        seat = next_seat(rules, seat)
    if state.held_rank != NO_CARD:
        observation[seen_by_offset + state.held_is_public] = 1


@inlined
def _known_mask(state: GameState, seat: int, observer: int) -> int:
    """The seat's face-down slots whose cards the observer has seen."""
    seen_mask = state.seen_by_all_masks[seat] | (
        state.seen_by_owner_masks[seat] * (seat == observer)
    )
    known_mask: int = seen_mask & state.face_down_masks[seat]
    return known_mask


@inlined
def _counts_to_fractions(observation: Array, offset: int, rules: CompiledRules) -> None:
    cards_per_rank = np.float32(4 * rules.pack_count)
    for rank in range(RANK_COUNT):
        observation[unsigned(offset + rank)] /= cards_per_rank


@inlined
def _write_layouts(
    observation: Array, state: GameState, rules: CompiledRules, observer: int, unseen_start: int
) -> None:
    """Write the layouts, and subtract the observer's known cards from the unseen counts."""
    layout_start, seat = 0, observer
    for _ in range(rules.seat_count):
        face_down_mask, offset = np.int64(state.face_down_masks[seat]), layout_start
        seen_mask = ~face_down_mask | _known_mask(state, seat, observer)
        for slot_index in range(state.layout_sizes[seat]):
            rank = state.layouts[unsigned(seat), unsigned(slot_index)]
            # Mark the card's rank or, if it is face down, the place after the ranks.
            observation[unsigned(offset + rank + (RANK_COUNT - rank) * (face_down_mask & 1))] = 1
            observation[unsigned(unseen_start + rank)] -= np.float32(seen_mask & 1)
            offset += RANK_COUNT + 1
            face_down_mask, seen_mask = face_down_mask >> 1, seen_mask >> 1
        layout_start = layout_start + rules.slot_count * (RANK_COUNT + 1)
        seat = next_seat(rules, seat)


@inlined
def _write_seat_fields(
    observation: Array, offset: int, state: GameState, rules: CompiledRules, observer: int
) -> int:
    """Write the six fields that have a number for each seat, and return where they end.

    They say who moves, deals and is out, then the order of finishing, missing slots and totals.
    """
    seat_count: int = rules.seat_count
    seat = observer
    for index in range(offset, offset + seat_count):
        finish_position = state.finish_positions[unsigned(seat)]
        missing_count = state.missing_counts[unsigned(seat)]
        total = state.totals[unsigned(seat)]
        observation[unsigned(index)] = (seat == state.mover) & (state.phase != PHASE_OVER)
        observation[unsigned(index + seat_count)] = seat == state.dealer
        observation[unsigned(index + 2 * seat_count)] = seat == state.out_seat
        observation[unsigned(index + 3 * seat_count)] = (
            1 / finish_position if finish_position else 0
        )
        observation[unsigned(index + 4 * seat_count)] = (
            -1 if missing_count == NOT_REVEALED else missing_count / rules.slot_count
        )
        observation[unsigned(index + 5 * seat_count)] = total / (abs(total) + _TOTAL_SCALE)
        seat = next_seat(rules, seat)
    return offset + 6 * seat_count
