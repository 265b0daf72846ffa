"""A turn of Trash or Garbage and its score, as in `engine.trash`, for kernels.py and rounds.py.

`legal_mask` has one bit for each action number, so `slot_mask << PLACE` allows placing there.
For speed, a flag is often shifted as a 0 or 1, in place of an `if`.
A slot is fillable while it is face down, or holds a wild card that may be moved.

While the mover holds a card, the phase is PHASE_CHAIN, as each placed card uncovers the next.
It is PHASE_TAKEN instead if the mover took a discard that fits nowhere, as `take_any` allows.
"""

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import (
    DISCARD,
    DRAW,
    PHASE_CHAIN,
    PHASE_START,
    PHASE_TAKEN,
    PLACE,
    TAKE,
    TURN_CONTINUES,
    TURN_ENDS,
    TURN_ENDS_WITH_SKIP,
    Rules,
    State,
)
from trashgolf.rl.compiled.moves import pick_up, push_discard


@inlined
def begin_turn(game: State, rules: Rules) -> None:
    game.phase, game.legal_mask = PHASE_START, 1 << DRAW
    if game.discard_size:
        top_rank = game.discard[game.discard_size - 1]
        fitting_mask = _fitting_slot_mask(game, rules, game.player, top_rank)
        may_take = (fitting_mask | rules.take_any) != 0
        game.legal_mask |= may_take << TAKE


@inlined
def apply_action(game: State, rules: Rules, action: int) -> int:
    """Play a legal action, and return one of the TURN_ constants."""
    seat, held_rank = game.player, game.held
    if action == DISCARD:
        push_discard(game, held_rank)
        return (
            TURN_ENDS_WITH_SKIP
            if rules.skips_next_player[held_rank] and game.phase != PHASE_TAKEN
            else TURN_ENDS
        )
    if action <= TAKE:  # DRAW or TAKE
        pick_up(game, action)
    else:
        slot = action - PLACE
        game.held, game.held_is_public = game.layouts[seat, slot], True
        game.layouts[seat, slot] = held_rank
        is_permanent = 1 - rules.is_movable_wild[held_rank]
        game.fillable_mask[seat] &= ~(is_permanent << slot)
        game.face_down_mask[seat] &= ~(1 << slot)
        if not game.face_down_mask[seat]:
            push_discard(game, game.held)
            return TURN_ENDS
    fitting_mask = _fitting_slot_mask(game, rules, seat, game.held)
    game.phase = PHASE_TAKEN if action == TAKE and not fitting_mask else PHASE_CHAIN
    game.legal_mask = (fitting_mask << PLACE) | ((fitting_mask == 0) << DISCARD)
    return TURN_CONTINUES


@inlined
def _fitting_slot_mask(game: State, rules: Rules, seat: int, rank: int) -> int:
    rank_slot_mask = rules.slots_for_rank[rank]
    is_wild = (rank_slot_mask & (rank_slot_mask - 1)) != 0  # it belongs in more than one slot
    fitting_mask: int = rank_slot_mask & (
        game.face_down_mask[seat] if is_wild else game.fillable_mask[seat]
    )
    return fitting_mask


@inlined
def is_blocked(game: State, rules: Rules) -> bool:
    """Whether no card in the discard pile fits any player's layout."""
    for seat in range(rules.seat_count):
        for index in range(game.discard_size):
            if _fitting_slot_mask(game, rules, seat, game.discard[index]):
                return False
    return True


@inlined
def count_missing_slots(game: State, rules: Rules, seat: int) -> int:
    """How many of the seat's face-down slots would not count as placed."""
    missing_count = 0
    for slot in range(game.layout_sizes[seat]):
        # With `lucky_flip` (0 or 1), a card that happens to be in its own slot counts as placed.
        is_in_place = rules.lucky_flip & (rules.slots_for_rank[game.layouts[seat, slot]] >> slot)
        is_face_down = (game.face_down_mask[seat] >> slot) & 1
        missing_count += is_face_down & ~is_in_place
    return missing_count


@inlined
def score_round(game: State, rules: Rules) -> None:
    for seat in range(rules.seat_count):
        game.scores[seat] = rules.score_by_missing_count[game.missing_counts[seat]]
