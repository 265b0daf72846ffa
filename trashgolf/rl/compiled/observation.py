"""What a seat may know of a game, as `rl.observe` writes it."""

import numpy as np

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.moves import index, next_seat
from trashgolf.rl.compiled.records import NONE, OVER, RANK_COUNT, Array, Game, Rules

HALF_TOTAL = 50  # the total that is written as 0.5


@inlined
def write(row: Array, game: Game, rules: Rules, observer: int) -> int:
    """Fill a row of zeros with encoding 1, and return where it ends."""
    held: int = rules.seats * rules.slots * (RANK_COUNT + 1)
    seats = held + 2 * RANK_COUNT + OVER + 1
    at = _seats(row, seats, game, rules, observer)
    for rank in range(RANK_COUNT):
        row[index(at + rank)] = rules.in_packs[rank] - game.in_discard[rank]
    _layouts(row, game, rules, observer, at)
    sees_held = (game.held != NONE) & (game.held_is_public | (game.player == observer))
    row[index(held + max(game.held, 0))] = sees_held
    row[index(at + max(game.held, 0))] -= np.float32(sees_held)
    if game.discard_size:
        row[index(held + RANK_COUNT + game.discard[index(game.discard_size - 1)])] = 1
    row[index(held + 2 * RANK_COUNT + game.phase)] = 1
    _as_shares(row, at, rules)
    at += RANK_COUNT
    if game.reshuffles and not rules.hides_draws:
        for place in range(game.stock_size):
            row[index(at + game.stock[place])] += np.float32(1)
        if game.held != NONE and not sees_held:
            row[at + game.held] += 1
        _as_shares(row, at, rules)
        row[at + RANK_COUNT] = 1
    at += RANK_COUNT
    row[at + 1] = game.stock_size / rules.cards
    row[at + 2] = min(game.turns / rules.max_turns, 1)
    row[at + 3] = game.round / rules.rounds
    return at + 4


@inlined
def write_known(row: Array, at: int, game: Game, rules: Rules, observer: int) -> None:
    """Add the fields of encoding 2."""
    seen_by, seat = at + rules.seats * rules.slots * RANK_COUNT, observer
    for _ in range(rules.seats):
        known = _known(game, seat, observer)
        for slot in range(rules.slots):
            if known >> slot & 1:
                row[at + game.layouts[seat, slot]] = 1
            row[seen_by] = (game.down[seat] & game.seen_by_owner[seat]) >> slot & 1
            row[seen_by + 1] = (game.down[seat] & game.seen_by_all[seat]) >> slot & 1
            at, seen_by = at + RANK_COUNT, seen_by + 2
        seat = next_seat(rules, seat)
    if game.held != NONE:
        row[seen_by + game.held_is_public] = 1


@inlined
def _known(game: Game, seat: int, observer: int) -> int:
    seen = game.seen_by_all[seat] | game.seen_by_owner[seat] * (seat == observer)
    known: int = seen & game.down[seat]
    return known


@inlined
def _as_shares(row: Array, at: int, rules: Rules) -> None:
    whole = np.float32(4 * rules.decks)
    for rank in range(RANK_COUNT):
        row[index(at + rank)] /= whole


@inlined
def _layouts(row: Array, game: Game, rules: Rules, observer: int, unseen: int) -> None:
    """Also take the cards that the observer knows from the counts that start at `unseen`."""
    start, seat = 0, observer
    for _ in range(rules.seats):
        down, at = np.int64(game.down[seat]), start
        seen = ~down | _known(game, seat, observer)
        for slot in range(game.sizes[seat]):
            rank = game.layouts[index(seat), index(slot)]
            row[index(at + rank + (RANK_COUNT - rank) * (down & 1))] = 1
            row[index(unseen + rank)] -= np.float32(seen & 1)
            at, down, seen = at + RANK_COUNT + 1, down >> 1, seen >> 1
        start, seat = start + rules.slots * (RANK_COUNT + 1), next_seat(rules, seat)


@inlined
def _seats(row: Array, at: int, game: Game, rules: Rules, observer: int) -> int:
    seats: int = rules.seats
    seat = observer
    for place in range(at, at + seats):
        finished, missing = game.finished[index(seat)], game.missing[index(seat)]
        total = game.totals[index(seat)]
        row[index(place)] = (seat == game.player) & (game.phase != OVER)
        row[index(place + seats)] = seat == game.dealer
        row[index(place + 2 * seats)] = seat == game.out
        row[index(place + 3 * seats)] = 1 / finished if finished else 0
        row[index(place + 4 * seats)] = -1 if missing == NONE else missing / rules.slots
        row[index(place + 5 * seats)] = total / (abs(total) + HALF_TOTAL)
        seat = next_seat(rules, seat)
    return at + 6 * seats
