"""Writes a seat's observation of a game for `kernels`, with the same values as `rl.observe`."""

import numpy as np

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.moves import next_seat, unsigned
from trashgolf.rl.compiled.records import NONE, OVER, RANK_COUNT, Array, Game, Rules

HALF_TOTAL = 50  # the total that is written as 0.5


@inlined
def write(row: Array, game: Game, rules: Rules, observer: int) -> int:
    """Fill a row of zeros with encoding 1, and return where it ends."""
    held_start: int = rules.seat_count * rules.slot_count * (RANK_COUNT + 1)
    seats_start = held_start + 2 * RANK_COUNT + OVER + 1
    offset = _write_seat_fields(row, seats_start, game, rules, observer)
    for rank in range(RANK_COUNT):
        row[unsigned(offset + rank)] = rules.pack_counts[rank] - game.discard_counts[rank]
    _write_layouts(row, game, rules, observer, offset)
    sees_held = (game.held != NONE) & (game.held_is_public | (game.player == observer))
    row[unsigned(held_start + max(game.held, 0))] = sees_held
    row[unsigned(offset + max(game.held, 0))] -= np.float32(sees_held)
    if game.discard_size:
        row[unsigned(held_start + RANK_COUNT + game.discard[unsigned(game.discard_size - 1)])] = 1
    row[unsigned(held_start + 2 * RANK_COUNT + game.phase)] = 1
    _counts_to_fractions(row, offset, rules)
    offset += RANK_COUNT
    if game.reshuffles and not rules.hides_draws:
        for position in range(game.stock_size):
            row[unsigned(offset + game.stock[position])] += np.float32(1)
        if game.held != NONE and not sees_held:
            row[offset + game.held] += 1
        _counts_to_fractions(row, offset, rules)
        row[offset + RANK_COUNT] = 1
    offset += RANK_COUNT
    row[offset + 1] = game.stock_size / rules.card_count
    row[offset + 2] = min(game.turns / rules.max_turns, 1)
    row[offset + 3] = game.round / rules.rounds
    return offset + 4


@inlined
def write_known(row: Array, offset: int, game: Game, rules: Rules, observer: int) -> None:
    """Add the fields of encoding 2."""
    seen_by_offset, seat = offset + rules.seat_count * rules.slot_count * RANK_COUNT, observer
    for _ in range(rules.seat_count):
        known_mask = _known_mask(game, seat, observer)
        for slot in range(rules.slot_count):
            if known_mask >> slot & 1:
                row[offset + game.layouts[seat, slot]] = 1
            row[seen_by_offset] = (game.face_down_mask[seat] & game.seen_by_owner[seat]) >> slot & 1
            row[seen_by_offset + 1] = (
                game.face_down_mask[seat] & game.seen_by_all[seat]
            ) >> slot & 1
            offset, seen_by_offset = offset + RANK_COUNT, seen_by_offset + 2
        seat = next_seat(rules, seat)
    if game.held != NONE:
        row[seen_by_offset + game.held_is_public] = 1


@inlined
def _known_mask(game: Game, seat: int, observer: int) -> int:
    """The seat's face-down slots whose cards the observer has seen."""
    seen_mask = game.seen_by_all[seat] | game.seen_by_owner[seat] * (seat == observer)
    known_mask: int = seen_mask & game.face_down_mask[seat]
    return known_mask


@inlined
def _counts_to_fractions(row: Array, offset: int, rules: Rules) -> None:
    cards_per_rank = np.float32(4 * rules.decks)
    for rank in range(RANK_COUNT):
        row[unsigned(offset + rank)] /= cards_per_rank


@inlined
def _write_layouts(row: Array, game: Game, rules: Rules, observer: int, unseen_start: int) -> None:
    """Write the layouts, and subtract the observer's known cards from the unseen counts."""
    start, seat = 0, observer
    for _ in range(rules.seat_count):
        face_down_mask, offset = np.int64(game.face_down_mask[seat]), start
        seen_mask = ~face_down_mask | _known_mask(game, seat, observer)
        for slot in range(game.layout_sizes[seat]):
            rank = game.layouts[unsigned(seat), unsigned(slot)]
            row[unsigned(offset + rank + (RANK_COUNT - rank) * (face_down_mask & 1))] = 1
            row[unsigned(unseen_start + rank)] -= np.float32(seen_mask & 1)
            offset, face_down_mask, seen_mask = (
                offset + RANK_COUNT + 1,
                face_down_mask >> 1,
                seen_mask >> 1,
            )
        start, seat = start + rules.slot_count * (RANK_COUNT + 1), next_seat(rules, seat)


@inlined
def _write_seat_fields(row: Array, offset: int, game: Game, rules: Rules, observer: int) -> int:
    seat_count: int = rules.seat_count
    seat = observer
    for column in range(offset, offset + seat_count):
        finish_position, missing_count = (
            game.finish_position[unsigned(seat)],
            game.missing_counts[unsigned(seat)],
        )
        total = game.totals[unsigned(seat)]
        row[unsigned(column)] = (seat == game.player) & (game.phase != OVER)
        row[unsigned(column + seat_count)] = seat == game.dealer
        row[unsigned(column + 2 * seat_count)] = seat == game.out
        row[unsigned(column + 3 * seat_count)] = 1 / finish_position if finish_position else 0
        row[unsigned(column + 4 * seat_count)] = (
            -1 if missing_count == NONE else missing_count / rules.slot_count
        )
        row[unsigned(column + 5 * seat_count)] = total / (abs(total) + HALF_TOTAL)
        seat = next_seat(rules, seat)
    return offset + 6 * seat_count
