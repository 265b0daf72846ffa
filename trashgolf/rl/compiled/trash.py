"""A turn of Trash or Garbage and its score, as in `engine.trash`, for kernels.py and rounds.py.

`legal_mask` has one bit for each action number, so `slot_mask << PLACE` allows placing there.
For speed, a flag is often shifted as a 0 or 1, in place of an `if`.
A slot is fillable while it is face down, or holds a wild card that may be moved.

While the mover holds a card, the phase is PHASE_CHAIN, as each placed card uncovers the next.
It is PHASE_TAKEN instead if the mover took a discard that fits nowhere, as `take_any` allows.
"""

from trashgolf.rl.compiled.common import pick_up, push_discard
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
    CompiledRules,
    GameState,
)


@inlined
def begin_turn(state: GameState, rules: CompiledRules) -> None:
    state.phase, state.legal_mask = PHASE_START, 1 << DRAW
    if state.discard_size:
        top_rank = state.discard[state.discard_size - 1]
        fitting_mask = _fitting_slot_mask(state, rules, state.mover, top_rank)
        may_take = (fitting_mask | rules.take_any) != 0
        state.legal_mask |= may_take << TAKE


@inlined
def apply_action(state: GameState, rules: CompiledRules, action: int) -> int:
    """Play a legal action, and return one of the TURN_ constants."""
    seat, held_rank = state.mover, state.held_rank
    if action == DISCARD:
        push_discard(state, held_rank)
        return (
            TURN_ENDS_WITH_SKIP
            if rules.skips_next_player[held_rank] and state.phase != PHASE_TAKEN
            else TURN_ENDS
        )
    if action <= TAKE:  # DRAW or TAKE
        pick_up(state, action)
    else:
        slot_index = action - PLACE
        state.held_rank, state.held_is_public = state.layouts[seat, slot_index], True
        state.layouts[seat, slot_index] = held_rank
        is_permanent = 1 - rules.is_movable_wild[held_rank]
        state.fillable_masks[seat] &= ~(is_permanent << slot_index)
        state.face_down_masks[seat] &= ~(1 << slot_index)
        if not state.face_down_masks[seat]:
            push_discard(state, state.held_rank)
            return TURN_ENDS
    fitting_mask = _fitting_slot_mask(state, rules, seat, state.held_rank)
    state.phase = PHASE_TAKEN if action == TAKE and not fitting_mask else PHASE_CHAIN
    state.legal_mask = (fitting_mask << PLACE) | ((fitting_mask == 0) << DISCARD)
    return TURN_CONTINUES


@inlined
def _fitting_slot_mask(state: GameState, rules: CompiledRules, seat: int, rank: int) -> int:
    rank_slot_mask = rules.slot_mask_by_rank[rank]
    is_wild = (rank_slot_mask & (rank_slot_mask - 1)) != 0  # it belongs in more than one slot
    fitting_mask: int = rank_slot_mask & (
        state.face_down_masks[seat] if is_wild else state.fillable_masks[seat]
    )
    return fitting_mask


@inlined
def is_blocked(state: GameState, rules: CompiledRules) -> bool:
    """Whether no card in the discard pile fits any player's layout."""
    for seat in range(rules.seat_count):
        for index in range(state.discard_size):
            if _fitting_slot_mask(state, rules, seat, state.discard[index]):
                return False
    return True


@inlined
def count_missing_slots(state: GameState, rules: CompiledRules, seat: int) -> int:
    """How many of the seat's face-down slots would not count as placed."""
    missing_count = 0
    for slot_index in range(state.layout_sizes[seat]):
        # With `lucky_flip` (0 or 1), a card that happens to be in its own slot counts as placed.
        is_in_place = rules.lucky_flip & (
            rules.slot_mask_by_rank[state.layouts[seat, slot_index]] >> slot_index
        )
        is_face_down = (state.face_down_masks[seat] >> slot_index) & 1
        missing_count += is_face_down & ~is_in_place
    return missing_count


@inlined
def score_round(state: GameState, rules: CompiledRules) -> None:
    for seat in range(rules.seat_count):
        state.scores[seat] = rules.score_by_missing_count[state.missing_counts[seat]]
