"""What a seat may know of a game, as `rl.observe` writes it."""

from trashgolf.batch.compiling import part
from trashgolf.batch.records import NONE, OVER, RANK_COUNT, Array, Game, Rules
from trashgolf.batch.table import next_seat

HALF_TOTAL = 50  # the total that is written as 0.5


@part
def write(row: Array, game: Game, rules: Rules, observer: int, unseen: Array) -> int:
    """Fill a row of zeros with encoding 1, and return where it ends. `unseen` is scratch space."""
    for rank in range(RANK_COUNT):
        unseen[rank] = rules.in_packs[rank]
    at = _layouts(row, game, rules, observer, unseen)
    sees_held = game.held != NONE and (game.held_is_public or game.player == observer)
    if sees_held:
        row[at + game.held] = 1
        unseen[game.held] -= 1
    for index in range(game.discard_size):
        unseen[game.discard[index]] -= 1
    if game.discard_size:
        row[at + RANK_COUNT + game.discard[game.discard_size - 1]] = 1
    row[at + 2 * RANK_COUNT + game.phase] = 1
    at = _seats(row, at + 2 * RANK_COUNT + OVER + 1, game, rules, observer)
    for rank in range(RANK_COUNT):
        row[at + rank] = unseen[rank] / (4 * rules.decks)
    at += RANK_COUNT
    if game.reshuffles and not rules.hides_draws:
        for index in range(game.stock_size):
            row[at + game.stock[index]] += 1
        if game.held != NONE and not sees_held:
            row[at + game.held] += 1
        for rank in range(RANK_COUNT):
            row[at + rank] /= 4 * rules.decks
        row[at + RANK_COUNT] = 1
    at += RANK_COUNT
    row[at + 1] = game.stock_size / rules.cards
    row[at + 2] = min(game.turns / rules.max_turns, 1)
    row[at + 3] = game.round / rules.rounds
    return at + 4


@part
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


@part
def _known(game: Game, seat: int, observer: int) -> int:
    seen: int = game.seen_by_all[seat] | game.seen_by_owner[seat] * (seat == observer)
    return seen & game.down[seat]


@part
def _layouts(row: Array, game: Game, rules: Rules, observer: int, unseen: Array) -> int:
    at, seat = 0, observer
    for _ in range(rules.seats):
        down = game.down[seat]
        seen = ~down | _known(game, seat, observer)
        for slot in range(game.sizes[seat]):
            rank = game.layouts[seat, slot]
            row[at + slot * (RANK_COUNT + 1) + (RANK_COUNT if down >> slot & 1 else rank)] = 1
            unseen[rank] -= seen >> slot & 1
        at, seat = at + rules.slots * (RANK_COUNT + 1), next_seat(rules, seat)
    return at


@part
def _seats(row: Array, at: int, game: Game, rules: Rules, observer: int) -> int:
    seats: int = rules.seats
    seat = observer
    for place in range(at, at + seats):
        row[place] = seat == game.player and game.phase != OVER
        row[place + seats] = seat == game.dealer
        row[place + 2 * seats] = seat == game.out
        row[place + 3 * seats] = 1 / game.finished[seat] if game.finished[seat] else 0
        missing = game.missing[seat]
        row[place + 4 * seats] = -1 if missing == NONE else missing / rules.slots
        row[place + 5 * seats] = game.totals[seat] / (abs(game.totals[seat]) + HALF_TOTAL)
        seat = next_seat(rules, seat)
    return at + 6 * seats
