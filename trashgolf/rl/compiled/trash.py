"""A turn of Trash or Garbage and its score, as in `engine.trash`."""

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.moves import pick_up, push_discard
from trashgolf.rl.compiled.records import (
    CHAIN,
    DISCARD,
    DRAW,
    ENDS,
    ENDS_WITH_SKIP,
    GOES_ON,
    PLACE,
    START,
    TAKE,
    TAKEN,
    Game,
    Rules,
)


@inlined
def begin_turn(game: Game, rules: Rules) -> None:
    game.phase, game.legal = START, 1 << DRAW
    if game.discard_size:
        fits = _fits(game, rules, game.player, game.discard[game.discard_size - 1])
        game.legal |= (fits | rules.take_any != 0) << TAKE


@inlined
def step(game: Game, rules: Rules, action: int) -> int:
    seat, laid = game.player, game.held
    if action == DISCARD:
        push_discard(game, laid)
        return ENDS_WITH_SKIP if rules.skips[laid] and game.phase != TAKEN else ENDS
    if action <= TAKE:
        pick_up(game, action)
    else:
        slot = action - PLACE
        game.held, game.held_is_public = game.layouts[seat, slot], True
        game.layouts[seat, slot] = laid
        game.open[seat] &= ~(1 - rules.leaves_open[laid] << slot)
        game.down[seat] &= ~(1 << slot)
        if not game.down[seat]:
            push_discard(game, game.held)
            return ENDS
    fits = _fits(game, rules, seat, game.held)
    game.phase = TAKEN if action == TAKE and not fits else CHAIN
    game.legal = fits << PLACE | (fits == 0) << DISCARD
    return GOES_ON


@inlined
def _fits(game: Game, rules: Rules, seat: int, rank: int) -> int:
    homes = rules.homes[rank]
    is_wild = homes & homes - 1
    fits: int = homes & (game.down[seat] if is_wild else game.open[seat])
    return fits


@inlined
def is_blocked(game: Game, rules: Rules) -> bool:
    for seat in range(rules.seats):
        for index in range(game.discard_size):
            if _fits(game, rules, seat, game.discard[index]):
                return False
    return True


@inlined
def missing_slots(game: Game, rules: Rules, seat: int) -> int:
    """How many of the seat's face-down slots would not count as placed."""
    missing = 0
    for slot in range(game.sizes[seat]):
        is_lucky = rules.lucky_flip & rules.homes[game.layouts[seat, slot]] >> slot
        missing += game.down[seat] >> slot & ~is_lucky & 1
    return missing


@inlined
def score_round(game: Game, rules: Rules) -> None:
    for seat in range(rules.seats):
        game.scores[seat] = rules.missing_scores[game.missing[seat]]
