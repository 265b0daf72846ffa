"""A turn of Golf and its score, as in `engine.golf`. `kernels` and `rounds` call it."""

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.moves import bit_count, next_seat, pick_up, push_discard
from trashgolf.rl.compiled.records import (
    DISCARD,
    DRAW,
    DRAWN,
    FLIP,
    FLIPPING,
    KNOCK,
    MAY,
    NEVER,
    NONE,
    OPENING,
    PASS,
    PLACE,
    START,
    TAKE,
    TAKEN,
    TURN_CONTINUES,
    TURN_ENDS,
    TURN_ENDS_WITH_KNOCK,
    Game,
    Rules,
)


@inlined
def begin_round(game: Game, rules: Rules) -> None:
    for seat in range(rules.seat_count):
        game.seen_by_owner[seat] = (1 << rules.slot_count) - (1 << rules.slot_count - rules.peeks)
    if rules.flips:
        game.phase, game.legal_mask = OPENING, game.face_down_mask[game.player] << FLIP
    else:
        begin_turn(game, rules)


@inlined
def begin_turn(game: Game, rules: Rules) -> None:
    game.phase = START
    game.legal_mask = (
        1 << DRAW
        | (game.discard_size > 0) << TAKE
        | game.face_down_mask[game.player] * rules.flip_without_draw << FLIP
        | (game.out == NONE) * rules.knock << KNOCK
    )


@inlined
def step(game: Game, rules: Rules, action: int) -> int:
    seat = game.player
    if action <= TAKE:
        pick_up(game, action)
        game.phase = DRAWN if action == DRAW else TAKEN
        game.legal_mask = ((1 << rules.slot_count) - 1) << PLACE | (action == DRAW) << DISCARD
        return TURN_CONTINUES
    if action == DISCARD:
        push_discard(game, game.held)
        flip_rule = rules.flip_after_discard[bit_count(game.face_down_mask[seat])]
        game.phase, game.legal_mask = (
            FLIPPING,
            game.face_down_mask[seat] << FLIP | (flip_rule == MAY) << PASS,
        )
        return TURN_ENDS if flip_rule == NEVER else TURN_CONTINUES
    if action == PASS:
        return TURN_ENDS
    if action == KNOCK:
        return TURN_ENDS_WITH_KNOCK
    if action < FLIP:
        _place(game, rules, action - PLACE)
        return TURN_ENDS
    game.face_down_mask[seat] &= ~(1 << action - FLIP)
    if game.phase != OPENING:
        return TURN_ENDS
    if bit_count(game.face_down_mask[seat]) <= rules.slot_count - rules.flips:
        game.player = next_seat(rules, seat)
        if seat == game.dealer:
            begin_turn(game, rules)
            return TURN_CONTINUES
    game.legal_mask = game.face_down_mask[game.player] << FLIP
    return TURN_CONTINUES


@inlined
def _place(game: Game, rules: Rules, slot: int) -> None:
    seat, bit = game.player, 1 << slot
    replaced_rank = game.layouts[seat, slot]
    game.layouts[seat, slot] = game.held
    push_discard(game, replaced_rank)
    if not rules.place_face_down:
        game.face_down_mask[seat] &= ~bit
    elif game.held_is_public:
        game.seen_by_all[seat] |= bit
        game.seen_by_owner[seat] &= ~bit
    else:
        game.seen_by_owner[seat] |= bit
        game.seen_by_all[seat] &= ~bit


@inlined
def score_round(game: Game, rules: Rules) -> None:
    lowest_score = 1 << 62
    for seat in range(rules.seat_count):
        game.scores[seat] = _score(game, rules, seat)
        lowest_score = min(lowest_score, game.scores[seat])
    if game.out != NONE:
        out_score = game.scores[game.out]
        if lowest_score < out_score:
            game.scores[game.out] += max(out_score, 0) * rules.out_doubles + rules.out_penalty
        game.scores[game.out] += rules.out_points


@inlined
def _score(game: Game, rules: Rules, seat: int) -> int:
    total = seen_ranks = repeated_ranks = 0
    for slot in range(rules.slot_count):
        rank = game.layouts[seat, slot]
        total += rules.points[rank]
        repeated_ranks |= seen_ranks & 1 << rank
        seen_ranks |= 1 << rank
    while repeated_ranks:
        rank, slots = bit_count((repeated_ranks & -repeated_ranks) - 1), 0
        repeated_ranks &= repeated_ranks - 1
        for slot in range(rules.slot_count):
            slots |= (game.layouts[seat, slot] == rank) << slot
        total += _bonus_points(rules, rank, slots)
    return total


@inlined
def _bonus_points(rules: Rules, rank: int, slots: int) -> int:
    """The points that matches add for a rank in these slots, beyond the cards' own points."""
    match_count = cancelled_slots = block_count = block_slots = matched_columns = 0
    for index in range(rules.line_count):
        if not rules.lines[index] & ~slots:
            match_count, cancelled_slots = match_count + 1, cancelled_slots | rules.lines[index]
    if rules.pairs_anywhere:
        match_count, cancelled_slots = bit_count(slots) // 2, slots
        if bit_count(slots) & 1:  # the card in the highest slot has no pair
            last_bit = slots
            while last_bit & last_bit - 1:
                last_bit &= last_bit - 1
            cancelled_slots ^= last_bit
    for index in range(rules.square_count):
        if not rules.squares[index] & (~slots | block_slots):
            block_count, block_slots = block_count + 1, block_slots | rules.squares[index]
    for index in range(rules.column_count):
        matched_columns += not rules.columns[index] & ~slots
    total: int = block_count * rules.block + rules.set_points[matched_columns]
    if rules.can_cancel[rank]:
        total += match_count * rules.match_points[rank] + matched_columns // 2 * rules.twin_columns
        total -= bit_count(cancelled_slots | block_slots) * rules.points[rank]
    return total
