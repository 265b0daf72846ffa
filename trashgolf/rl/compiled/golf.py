"""A turn of Golf and its score, as in `engine.golf`."""

from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.moves import count, next_seat, pick_up, push_discard
from trashgolf.rl.compiled.records import (
    DISCARD,
    DRAW,
    DRAWN,
    ENDS,
    ENDS_WITH_KNOCK,
    FLIP,
    FLIPPING,
    GOES_ON,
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
    Game,
    Rules,
)


@inlined
def begin_round(game: Game, rules: Rules) -> None:
    for seat in range(rules.seats):
        game.seen_by_owner[seat] = (1 << rules.slots) - (1 << rules.slots - rules.peeks)
    if rules.flips:
        game.phase, game.legal = OPENING, game.down[game.player] << FLIP
    else:
        begin_turn(game, rules)


@inlined
def begin_turn(game: Game, rules: Rules) -> None:
    game.phase = START
    game.legal = (
        1 << DRAW
        | (game.discard_size > 0) << TAKE
        | game.down[game.player] * rules.flip_without_draw << FLIP
        | (game.out == NONE) * rules.knock << KNOCK
    )


@inlined
def step(game: Game, rules: Rules, action: int) -> int:
    seat = game.player
    if action <= TAKE:
        pick_up(game, action)
        game.phase = DRAWN if action == DRAW else TAKEN
        game.legal = ((1 << rules.slots) - 1) << PLACE | (action == DRAW) << DISCARD
        return GOES_ON
    if action == DISCARD:
        push_discard(game, game.held)
        flips = rules.after_discard[count(game.down[seat])]
        game.phase, game.legal = FLIPPING, game.down[seat] << FLIP | (flips == MAY) << PASS
        return ENDS if flips == NEVER else GOES_ON
    if action == PASS:
        return ENDS
    if action == KNOCK:
        return ENDS_WITH_KNOCK
    if action < FLIP:
        _place(game, rules, action - PLACE)
        return ENDS
    game.down[seat] &= ~(1 << action - FLIP)
    if game.phase != OPENING:
        return ENDS
    if count(game.down[seat]) <= rules.slots - rules.flips:
        game.player = next_seat(rules, seat)
        if seat == game.dealer:
            begin_turn(game, rules)
            return GOES_ON
    game.legal = game.down[game.player] << FLIP
    return GOES_ON


@inlined
def _place(game: Game, rules: Rules, slot: int) -> None:
    seat, bit = game.player, 1 << slot
    old = game.layouts[seat, slot]
    game.layouts[seat, slot] = game.held
    push_discard(game, old)
    if not rules.place_face_down:
        game.down[seat] &= ~bit
    elif game.held_is_public:
        game.seen_by_all[seat] |= bit
        game.seen_by_owner[seat] &= ~bit
    else:
        game.seen_by_owner[seat] |= bit
        game.seen_by_all[seat] &= ~bit


@inlined
def score_round(game: Game, rules: Rules) -> None:
    best = 1 << 62
    for seat in range(rules.seats):
        game.scores[seat] = _score(game, rules, seat)
        best = min(best, game.scores[seat])
    if game.out != NONE:
        own = game.scores[game.out]
        if best < own:
            game.scores[game.out] += max(own, 0) * rules.out_doubles + rules.out_penalty
        game.scores[game.out] += rules.out_points


@inlined
def _score(game: Game, rules: Rules, seat: int) -> int:
    total = met = repeated = 0
    for slot in range(rules.slots):
        rank = game.layouts[seat, slot]
        total += rules.points[rank]
        repeated |= met & 1 << rank
        met |= 1 << rank
    while repeated:
        rank, slots = count((repeated & -repeated) - 1), 0
        repeated &= repeated - 1
        for slot in range(rules.slots):
            slots |= (game.layouts[seat, slot] == rank) << slot
        total += _bonus_points(rules, rank, slots)
    return total


@inlined
def _bonus_points(rules: Rules, rank: int, slots: int) -> int:
    """What a rank scores in these slots, less its cards' points."""
    groups = free = blocks = in_blocks = columns = 0
    for index in range(rules.line_count):
        if not rules.lines[index] & ~slots:
            groups, free = groups + 1, free | rules.lines[index]
    if rules.pairs_anywhere:
        groups, free = count(slots) // 2, slots
        if count(slots) & 1:  # the last card is the odd one
            last = slots
            while last & last - 1:
                last &= last - 1
            free ^= last
    for index in range(rules.square_count):
        if not rules.squares[index] & (~slots | in_blocks):
            blocks, in_blocks = blocks + 1, in_blocks | rules.squares[index]
    for index in range(rules.column_count):
        columns += not rules.columns[index] & ~slots
    total: int = blocks * rules.block + rules.sets[columns]
    if rules.can_cancel[rank]:
        total += groups * rules.match_points[rank] + columns // 2 * rules.twin_columns
        total -= count(free | in_blocks) * rules.points[rank]
    return total
