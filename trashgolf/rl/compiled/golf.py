"""A turn of Golf and its score, as in `engine.golf`. kernels.py and rounds.py call it.

`legal_mask` has one bit for each action number, so `slot_mask << FLIP` allows flipping those slots.
For speed, a flag is often shifted or multiplied as a 0 or 1, in place of an `if`.
A line is a row, a column or a diagonal that can match, and a block is a 2x2 of one rank.
"""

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
    Rules,
    State,
)
from trashgolf.rl.compiled.moves import bit_count, next_seat, pick_up, push_discard


@inlined
def begin_round(game: State, rules: Rules) -> None:
    for seat in range(rules.seat_count):  # each player peeks at their highest slots
        game.seen_by_owner[seat] = (1 << rules.slot_count) - (1 << (rules.slot_count - rules.peeks))
    if rules.flips:
        game.phase, game.legal_mask = PHASE_OPENING, game.face_down_mask[game.player] << FLIP
    else:
        begin_turn(game, rules)


@inlined
def begin_turn(game: State, rules: Rules) -> None:
    game.phase = PHASE_START
    game.legal_mask = (
        (1 << DRAW)
        | ((game.discard_size > 0) << TAKE)
        | ((game.face_down_mask[game.player] * rules.flip_without_draw) << FLIP)
        | (((game.out == NO_SEAT) * rules.knock) << KNOCK)
    )


@inlined
def apply_action(game: State, rules: Rules, action: int) -> int:
    """Play a legal action, and return one of the TURN_ constants."""
    seat = game.player
    if action <= TAKE:  # DRAW or TAKE
        pick_up(game, action)
        game.phase = PHASE_DRAWN if action == DRAW else PHASE_TAKEN
        all_slots_mask = (1 << rules.slot_count) - 1
        game.legal_mask = (all_slots_mask << PLACE) | ((action == DRAW) << DISCARD)
        return TURN_CONTINUES
    if action == DISCARD:
        push_discard(game, game.held)
        flip_rule = rules.flip_after_discard[bit_count(game.face_down_mask[seat])]
        game.phase = PHASE_FLIPPING
        game.legal_mask = (game.face_down_mask[seat] << FLIP) | ((flip_rule == MAY_FLIP) << PASS)
        return TURN_ENDS if flip_rule == NEVER_FLIP else TURN_CONTINUES
    if action == PASS:
        return TURN_ENDS
    if action == KNOCK:
        return TURN_ENDS_WITH_KNOCK
    if action < FLIP:  # PLACE + slot
        _place(game, rules, action - PLACE)
        return TURN_ENDS
    game.face_down_mask[seat] &= ~(1 << (action - FLIP))
    if game.phase != PHASE_OPENING:
        return TURN_ENDS
    if bit_count(game.face_down_mask[seat]) <= rules.slot_count - rules.flips:
        game.player = next_seat(rules, seat)
        if seat == game.dealer:
            begin_turn(game, rules)
            return TURN_CONTINUES
    game.legal_mask = game.face_down_mask[game.player] << FLIP
    return TURN_CONTINUES


@inlined
def _place(game: State, rules: Rules, slot: int) -> None:
    seat, slot_bit = game.player, 1 << slot
    replaced_rank = game.layouts[seat, slot]
    game.layouts[seat, slot] = game.held
    push_discard(game, replaced_rank)
    if not rules.place_face_down:
        game.face_down_mask[seat] &= ~slot_bit
    elif game.held_is_public:
        game.seen_by_all[seat] |= slot_bit
        game.seen_by_owner[seat] &= ~slot_bit
    else:
        game.seen_by_owner[seat] |= slot_bit
        game.seen_by_all[seat] &= ~slot_bit


@inlined
def score_round(game: State, rules: Rules) -> None:
    lowest_score = 1 << 62
    for seat in range(rules.seat_count):
        game.scores[seat] = _layout_score(game, rules, seat)
        lowest_score = min(lowest_score, game.scores[seat])
    if game.out != NO_SEAT:  # that player is penalised if beaten, and always gets `out_points`
        out_score = game.scores[game.out]
        if lowest_score < out_score:
            game.scores[game.out] += max(out_score, 0) * rules.out_doubles + rules.out_penalty
        game.scores[game.out] += rules.out_points


@inlined
def _layout_score(game: State, rules: Rules, seat: int) -> int:
    total = seen_rank_mask = repeated_rank_mask = 0  # the last two have a bit for each rank
    for slot in range(rules.slot_count):
        rank = game.layouts[seat, slot]
        total += rules.points[rank]
        repeated_rank_mask |= seen_rank_mask & (1 << rank)
        seen_rank_mask |= 1 << rank
    while repeated_rank_mask:
        lowest_bit = repeated_rank_mask & -repeated_rank_mask
        rank, slot_mask = bit_count(lowest_bit - 1), 0
        repeated_rank_mask &= repeated_rank_mask - 1  # clear that bit
        for slot in range(rules.slot_count):
            slot_mask |= (game.layouts[seat, slot] == rank) << slot
        total += _bonus_points(rules, rank, slot_mask)
    return total


@inlined
def _bonus_points(rules: Rules, rank: int, slot_mask: int) -> int:
    """The points that matches add for a rank in these slots, beyond the cards' own points."""
    match_count = cancelled_mask = filled_block_count = in_blocks_mask = column_match_count = 0
    for index in range(rules.line_count):
        if not rules.lines[index] & ~slot_mask:  # the rank fills this line
            match_count += 1
            cancelled_mask |= rules.lines[index]
    if rules.pairs_anywhere:
        match_count, cancelled_mask = bit_count(slot_mask) // 2, slot_mask
        if bit_count(slot_mask) & 1:  # the card in the highest slot has no pair
            highest_slot_bit = slot_mask
            while highest_slot_bit & (highest_slot_bit - 1):  # clear low bits until one is left
                highest_slot_bit &= highest_slot_bit - 1
            cancelled_mask ^= highest_slot_bit
    for index in range(rules.block_count):
        if not rules.blocks[index] & (~slot_mask | in_blocks_mask):  # filled, and overlaps no block
            filled_block_count += 1
            in_blocks_mask |= rules.blocks[index]
    for index in range(rules.column_count):
        fills_column = not (rules.columns[index] & ~slot_mask)
        column_match_count += fills_column
    total: int = (
        filled_block_count * rules.block + rules.points_by_matched_columns[column_match_count]
    )
    if rules.can_cancel[rank]:
        total += match_count * rules.match_points[rank]
        total += column_match_count // 2 * rules.twin_columns
        total -= bit_count(cancelled_mask | in_blocks_mask) * rules.points[rank]
    return total
