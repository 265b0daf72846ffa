"""Writes a seat's observation of a game for the loops in kernels.py, as `rl.observe` would.

A `row` is one observation, with its fields in the order of `rl.observation_fields`. Seats go
clockwise from the observer. For speed, a flag is often used as a 0 or 1, in place of an `if`,
and `unsigned` spares the busiest indexes Numba's check for a negative value.
An encoding is a version of the observation. Encoding 2 is encoding 1 with more fields at its end.
"""

import numpy as np

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import (
    NO_CARD,
    NOT_REVEALED,
    PHASE_OVER,
    RANK_COUNT,
    Array,
    Rules,
    State,
)
from trashgolf.rl.compiled.moves import next_seat, unsigned

_TOTAL_SCALE = 50  # totals are scaled to between -1 and 1, and a total of 50 becomes 0.5
_PHASE_COUNT = PHASE_OVER + 1


@inlined
def write_encoding_1(row: Array, game: State, rules: Rules, observer: int) -> int:
    """Fill a row of zeros with encoding 1, and return where it ends."""
    held_start: int = rules.seat_count * rules.slot_count * (RANK_COUNT + 1)
    top_discard_start = held_start + RANK_COUNT
    phase_start = top_discard_start + RANK_COUNT
    unseen_start = _write_seat_fields(row, phase_start + _PHASE_COUNT, game, rules, observer)
    for rank in range(RANK_COUNT):  # the `unseen` field
        row[unsigned(unseen_start + rank)] = rules.pack_counts[rank] - game.discard_counts[rank]
    _write_layouts(row, game, rules, observer, unseen_start)
    sees_held = (game.held != NO_CARD) & (game.held_is_public | (game.player == observer))
    row[unsigned(held_start + max(game.held, 0))] = sees_held
    row[unsigned(unseen_start + max(game.held, 0))] -= np.float32(sees_held)
    if game.discard_size:
        row[unsigned(top_discard_start + game.discard[unsigned(game.discard_size - 1)])] = 1
    row[unsigned(phase_start + game.phase)] = 1
    _counts_to_fractions(row, unseen_start, rules)
    stock_ranks_start = unseen_start + RANK_COUNT
    if game.reshuffle_count and not rules.hides_draws:  # the `stock_ranks` field
        for index in range(game.stock_size):
            row[unsigned(stock_ranks_start + game.stock[index])] += np.float32(1)
        if game.held != NO_CARD and not sees_held:
            row[stock_ranks_start + game.held] += 1
        _counts_to_fractions(row, stock_ranks_start, rules)
        row[stock_ranks_start + RANK_COUNT] = 1  # the `reshuffled` field
    progress_start = stock_ranks_start + RANK_COUNT + 1
    row[progress_start] = game.stock_size / rules.card_count
    row[progress_start + 1] = min(game.turn_count / rules.max_turns, 1)
    row[progress_start + 2] = game.round / rules.rounds
    return progress_start + 3


@inlined
def append_encoding_2(row: Array, start: int, game: State, rules: Rules, observer: int) -> None:
    """Add the fields that encoding 2 has after encoding 1: `known`, `seen_by`, `held_seen_by`."""
    known_offset, seat = start, observer
    seen_by_offset = start + rules.seat_count * rules.slot_count * RANK_COUNT
    for _ in range(rules.seat_count):
        known_mask = _known_mask(game, seat, observer)
        for slot in range(rules.slot_count):
            if (known_mask >> slot) & 1:
                row[known_offset + game.layouts[seat, slot]] = 1
            private_mask = game.face_down_mask[seat] & game.seen_by_owner[seat]
            row[seen_by_offset] = (private_mask >> slot) & 1
            public_mask = game.face_down_mask[seat] & game.seen_by_all[seat]
            row[seen_by_offset + 1] = (public_mask >> slot) & 1
            known_offset, seen_by_offset = known_offset + RANK_COUNT, seen_by_offset + 2
        seat = next_seat(rules, seat)
    if game.held != NO_CARD:
        row[seen_by_offset + game.held_is_public] = 1


@inlined
def _known_mask(game: State, seat: int, observer: int) -> int:
    """The seat's face-down slots whose cards the observer has seen."""
    seen_mask = game.seen_by_all[seat] | (game.seen_by_owner[seat] * (seat == observer))
    known_mask: int = seen_mask & game.face_down_mask[seat]
    return known_mask


@inlined
def _counts_to_fractions(row: Array, offset: int, rules: Rules) -> None:
    cards_per_rank = np.float32(4 * rules.decks)
    for rank in range(RANK_COUNT):
        row[unsigned(offset + rank)] /= cards_per_rank


@inlined
def _write_layouts(row: Array, game: State, rules: Rules, observer: int, unseen_start: int) -> None:
    """Write the layouts, and subtract the observer's known cards from the unseen counts."""
    layout_start, seat = 0, observer
    for _ in range(rules.seat_count):
        face_down_mask, offset = np.int64(game.face_down_mask[seat]), layout_start
        seen_mask = ~face_down_mask | _known_mask(game, seat, observer)
        for slot in range(game.layout_sizes[seat]):
            rank = game.layouts[unsigned(seat), unsigned(slot)]
            # Mark the card's rank or, if it is face down, the place after the ranks.
            row[unsigned(offset + rank + (RANK_COUNT - rank) * (face_down_mask & 1))] = 1
            row[unsigned(unseen_start + rank)] -= np.float32(seen_mask & 1)
            offset += RANK_COUNT + 1
            face_down_mask, seen_mask = face_down_mask >> 1, seen_mask >> 1
        layout_start = layout_start + rules.slot_count * (RANK_COUNT + 1)
        seat = next_seat(rules, seat)


@inlined
def _write_seat_fields(row: Array, offset: int, game: State, rules: Rules, observer: int) -> int:
    """Write the six fields that have a number for each seat, and return where they end.

    They say who moves, deals and is out, then the order of finishing, missing slots and totals.
    """
    seat_count: int = rules.seat_count
    seat = observer
    for index in range(offset, offset + seat_count):
        finish_position = game.finish_position[unsigned(seat)]
        missing_count = game.missing_counts[unsigned(seat)]
        total = game.totals[unsigned(seat)]
        row[unsigned(index)] = (seat == game.player) & (game.phase != PHASE_OVER)
        row[unsigned(index + seat_count)] = seat == game.dealer
        row[unsigned(index + 2 * seat_count)] = seat == game.out
        row[unsigned(index + 3 * seat_count)] = 1 / finish_position if finish_position else 0
        row[unsigned(index + 4 * seat_count)] = (
            -1 if missing_count == NOT_REVEALED else missing_count / rules.slot_count
        )
        row[unsigned(index + 5 * seat_count)] = total / (abs(total) + _TOTAL_SCALE)
        seat = next_seat(rules, seat)
    return offset + 6 * seat_count
