"""A turn of Trash or Garbage and its score, as in `engine.trash`, for `kernels` and `rounds`."""

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.moves import pick_up, push_discard
from trashgolf.rl.compiled.records import (
    CHAIN,
    DISCARD,
    DRAW,
    PLACE,
    START,
    TAKE,
    TAKEN,
    TURN_CONTINUES,
    TURN_ENDS,
    TURN_ENDS_WITH_SKIP,
    Game,
    Rules,
)


@inlined
def begin_turn(game: Game, rules: Rules) -> None:
    game.phase, game.legal_mask = START, 1 << DRAW
    if game.discard_size:
        fitting_slots = _fitting_slots(
            game, rules, game.player, game.discard[game.discard_size - 1]
        )
        game.legal_mask |= (fitting_slots | rules.take_any != 0) << TAKE


@inlined
def step(game: Game, rules: Rules, action: int) -> int:
    seat, card = game.player, game.held
    if action == DISCARD:
        push_discard(game, card)
        return TURN_ENDS_WITH_SKIP if rules.skips[card] and game.phase != TAKEN else TURN_ENDS
    if action <= TAKE:
        pick_up(game, action)
    else:
        slot = action - PLACE
        game.held, game.held_is_public = game.layouts[seat, slot], True
        game.layouts[seat, slot] = card
        game.open_mask[seat] &= ~(1 - rules.leaves_open[card] << slot)
        game.face_down_mask[seat] &= ~(1 << slot)
        if not game.face_down_mask[seat]:
            push_discard(game, game.held)
            return TURN_ENDS
    fitting_slots = _fitting_slots(game, rules, seat, game.held)
    game.phase = TAKEN if action == TAKE and not fitting_slots else CHAIN
    game.legal_mask = fitting_slots << PLACE | (fitting_slots == 0) << DISCARD
    return TURN_CONTINUES


@inlined
def _fitting_slots(game: Game, rules: Rules, seat: int, rank: int) -> int:
    rank_slots = rules.slots_for_rank[rank]
    is_wild = rank_slots & rank_slots - 1
    fitting_slots: int = rank_slots & (
        game.face_down_mask[seat] if is_wild else game.open_mask[seat]
    )
    return fitting_slots


@inlined
def is_blocked(game: Game, rules: Rules) -> bool:
    """Whether no card in the discard pile fits any player's layout."""
    for seat in range(rules.seat_count):
        for index in range(game.discard_size):
            if _fitting_slots(game, rules, seat, game.discard[index]):
                return False
    return True


@inlined
def missing_slots(game: Game, rules: Rules, seat: int) -> int:
    """How many of the seat's face-down slots would not count as placed."""
    missing_count = 0
    for slot in range(game.layout_sizes[seat]):
        is_lucky = rules.lucky_flip & rules.slots_for_rank[game.layouts[seat, slot]] >> slot
        missing_count += game.face_down_mask[seat] >> slot & ~is_lucky & 1
    return missing_count


@inlined
def score_round(game: Game, rules: Rules) -> None:
    for seat in range(rules.seat_count):
        game.scores[seat] = rules.missing_scores[game.missing_counts[seat]]
