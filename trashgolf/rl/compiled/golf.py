"""A turn of Golf and its score, as in `engine.golf`. kernels.py and rounds.py call it.

`legal_mask` has one bit for each action number, so `slot_mask << FLIP` allows flipping those slots.
For speed, a flag is often shifted or multiplied as a 0 or 1, in place of an `if`.
A line is a row, a column or a diagonal that can match, and a block is a 2x2 of one rank.
"""

from trashgolf.rl.compiled.common import bit_count, next_seat, pick_up, push_discard
from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import (
    DISCARD,
    DRAW,
    FLIP,
    KNOCK,
    MAY_FLIP,
    NEVER_FLIP,
    NO_SEAT,
    PASS,
    PHASE_DRAWN,
    PHASE_FLIPPING,
    PHASE_OPENING,
    PHASE_START,
    PHASE_TAKEN,
    PLACE,
    TAKE,
    TURN_CONTINUES,
    TURN_ENDS,
    TURN_ENDS_WITH_KNOCK,
    CompiledRules,
    GameState,
)


@inlined
def begin_round(state: GameState, rules: CompiledRules) -> None:
    for seat in range(rules.seat_count):  # each player peeks at their highest slots
        state.seen_by_owner_masks[seat] = (1 << rules.slot_count) - (
            1 << (rules.slot_count - rules.peek_count)
        )
    if rules.opening_flip_count:
        state.phase, state.legal_mask = PHASE_OPENING, state.face_down_masks[state.mover] << FLIP
    else:
        begin_turn(state, rules)


@inlined
def begin_turn(state: GameState, rules: CompiledRules) -> None:
    state.phase = PHASE_START
    state.legal_mask = (
        (1 << DRAW)
        | ((state.discard_size > 0) << TAKE)
        | ((state.face_down_masks[state.mover] * rules.flip_without_draw) << FLIP)
        | (((state.out_seat == NO_SEAT) * rules.allows_knock) << KNOCK)
    )


@inlined
def apply_action(state: GameState, rules: CompiledRules, action: int) -> int:
    """Play a legal action, and return one of the TURN_ constants."""
    seat = state.mover
    if action <= TAKE:  # DRAW or TAKE
        pick_up(state, action)
        state.phase = PHASE_DRAWN if action == DRAW else PHASE_TAKEN
        all_slots_mask = (1 << rules.slot_count) - 1
        state.legal_mask = (all_slots_mask << PLACE) | ((action == DRAW) << DISCARD)
        return TURN_CONTINUES
    if action == DISCARD:
        push_discard(state, state.held_rank)
        flip_rule = rules.flip_after_discard[bit_count(state.face_down_masks[seat])]
        state.phase = PHASE_FLIPPING
        state.legal_mask = (state.face_down_masks[seat] << FLIP) | ((flip_rule == MAY_FLIP) << PASS)
        return TURN_ENDS if flip_rule == NEVER_FLIP else TURN_CONTINUES
    if action == PASS:
        return TURN_ENDS
    if action == KNOCK:
        return TURN_ENDS_WITH_KNOCK
    if action < FLIP:  # PLACE + slot
        _place(state, rules, action - PLACE)
        return TURN_ENDS
    state.face_down_masks[seat] &= ~(1 << (action - FLIP))
    if state.phase != PHASE_OPENING:
        return TURN_ENDS
    if bit_count(state.face_down_masks[seat]) <= rules.slot_count - rules.opening_flip_count:
        state.mover = next_seat(rules, seat)
        if seat == state.dealer:
            begin_turn(state, rules)
            return TURN_CONTINUES
    state.legal_mask = state.face_down_masks[state.mover] << FLIP
    return TURN_CONTINUES


@inlined
def _place(state: GameState, rules: CompiledRules, slot_index: int) -> None:
    seat, slot_bit = state.mover, 1 << slot_index
    replaced_rank = state.layouts[seat, slot_index]
    state.layouts[seat, slot_index] = state.held_rank
    push_discard(state, replaced_rank)
    if not rules.place_face_down:
        state.face_down_masks[seat] &= ~slot_bit
    elif state.held_is_public:
        state.seen_by_all_masks[seat] |= slot_bit
        state.seen_by_owner_masks[seat] &= ~slot_bit
    else:
        state.seen_by_owner_masks[seat] |= slot_bit
        state.seen_by_all_masks[seat] &= ~slot_bit


@inlined
def score_round(state: GameState, rules: CompiledRules) -> None:
    lowest_score = 1 << 62
    for seat in range(rules.seat_count):
        state.scores[seat] = _layout_score(state, rules, seat)
        lowest_score = min(lowest_score, state.scores[seat])
    if state.out_seat != NO_SEAT:
        # That player is penalised if beaten, and always gets `out_points`.
        out_score = state.scores[state.out_seat]
        if lowest_score < out_score:
            state.scores[state.out_seat] += (
                max(out_score, 0) * rules.out_doubles + rules.out_penalty
            )
        state.scores[state.out_seat] += rules.out_points


@inlined
def _layout_score(state: GameState, rules: CompiledRules, seat: int) -> int:
    total = seen_rank_mask = repeated_rank_mask = 0  # the last two have a bit for each rank
    for slot_index in range(rules.slot_count):
        rank = state.layouts[seat, slot_index]
        total += rules.points[rank]
        repeated_rank_mask |= seen_rank_mask & (1 << rank)
        seen_rank_mask |= 1 << rank
    while repeated_rank_mask:
        lowest_bit = repeated_rank_mask & -repeated_rank_mask
        rank, slot_mask = bit_count(lowest_bit - 1), 0
        repeated_rank_mask &= repeated_rank_mask - 1  # clear that bit
        for slot_index in range(rules.slot_count):
            slot_mask |= (state.layouts[seat, slot_index] == rank) << slot_index
        total += _bonus_points(rules, rank, slot_mask)
    return total


@inlined
def _bonus_points(rules: CompiledRules, rank: int, slot_mask: int) -> int:
    """The points that matches add for a rank in these slots, beyond the cards' own points."""
    match_count = cancelled_mask = filled_block_count = in_blocks_mask = column_match_count = 0
    for index in range(rules.line_count):
        if not rules.line_masks[index] & ~slot_mask:  # the rank fills this line
            match_count += 1
            cancelled_mask |= rules.line_masks[index]
    if rules.pairs_anywhere:
        match_count, cancelled_mask = bit_count(slot_mask) // 2, slot_mask
        if bit_count(slot_mask) & 1:  # the card in the highest slot has no pair
            highest_slot_bit = slot_mask
            while highest_slot_bit & (highest_slot_bit - 1):  # clear low bits until one is left
                highest_slot_bit &= highest_slot_bit - 1
            cancelled_mask ^= highest_slot_bit
    for index in range(rules.block_count):
        if not rules.block_masks[index] & (~slot_mask | in_blocks_mask):
            # The block is filled, and overlaps no earlier one.
            filled_block_count += 1
            in_blocks_mask |= rules.block_masks[index]
    for index in range(rules.column_count):
        fills_column = not (rules.column_masks[index] & ~slot_mask)
        column_match_count += fills_column
    total: int = (
        filled_block_count * rules.block_points
        + rules.points_by_matched_columns[column_match_count]
    )
    if rules.can_cancel[rank]:
        total += match_count * rules.match_points[rank]
        total += column_match_count // 2 * rules.twin_column_points
        total -= bit_count(cancelled_mask | in_blocks_mask) * rules.points[rank]
    return total
