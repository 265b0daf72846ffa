"""Deals, the end of a turn and the end of a game, as in `engine.round` and `engine.match`.

The loops in `kernels` call these functions.
"""

from trashgolf.rl.compiled import golf, trash
from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import (
    NO_CARD,
    NO_SEAT,
    NOT_REVEALED,
    PHASE_OVER,
    TURN_ENDS_WITH_KNOCK,
    TURN_ENDS_WITH_SKIP,
    Array,
    Rules,
    State,
)
from trashgolf.rl.compiled.moves import clear_discard, next_seat, push_discard
from trashgolf.rl.compiled.shuffle import shuffle

# What must follow the end of a turn.
NEXT_TURN, RESHUFFLE, ROUND_END = range(3)


@inlined
def start_game(game: State, rules: Rules) -> None:
    """Reset the round number, the dealer and the totals before the first deal."""
    game.round, game.dealer = 1, rules.seat_count - 1
    for seat in range(rules.seat_count):
        game.totals[seat] = rules.starting_total


@inlined
def deal(game: State, rules: Rules, seed: Array) -> None:
    game.turn_count = game.reshuffle_count = game.finished_count = 0
    clear_discard(game)
    game.out, game.held = NO_SEAT, NO_CARD
    game.player = next_seat(rules, game.dealer)
    for index in range(rules.card_count):
        game.stock[index] = rules.pack[index]
    shuffle(game, rules.card_count, seed)
    undealt_count = rules.card_count
    for seat in range(rules.seat_count):
        # Under countdown, a seat's total is its layout's size.
        size = game.totals[seat] if rules.counts_down else rules.slot_count
        game.layout_sizes[seat] = size
        for slot in range(size):
            undealt_count -= 1
            game.layouts[seat, slot] = game.stock[undealt_count]
        game.face_down_mask[seat] = game.fillable_mask[seat] = (1 << size) - 1
        game.seen_by_owner[seat] = game.seen_by_all[seat] = game.finish_position[seat] = 0
        game.missing_counts[seat] = NOT_REVEALED
    game.stock_size = undealt_count - rules.upcard
    if rules.upcard:
        push_discard(game, game.stock[undealt_count - 1])
    if rules.is_golf:
        golf.begin_round(game, rules)
    else:
        trash.begin_turn(game, rules)


@inlined
def end_turn(game: State, rules: Rules, turn_result: int) -> int:
    """Given one of the TURN_ENDS constants, return NEXT_TURN, RESHUFFLE or ROUND_END."""
    game.turn_count += 1
    mover = game.player
    if game.out != NO_SEAT:
        if not rules.late_reveal:
            _reveal(game, rules, mover)
    elif turn_result == TURN_ENDS_WITH_KNOCK or not game.face_down_mask[mover]:
        game.out = mover
        if turn_result != TURN_ENDS_WITH_KNOCK:
            game.finish_position[mover] = game.finished_count = 1
        if not rules.last_turn:
            return ROUND_END
    next_mover = next_seat(rules, mover)
    if turn_result == TURN_ENDS_WITH_SKIP and next_mover != game.out:
        if game.out != NO_SEAT:
            _reveal(game, rules, next_mover)
        next_mover = next_seat(rules, next_mover)
    nobody_is_out = game.out == NO_SEAT
    if next_mover == game.out or (nobody_is_out and game.turn_count >= rules.max_turns):
        return ROUND_END
    if (
        not game.stock_size
        and nobody_is_out
        and not rules.is_golf
        and trash.is_blocked(game, rules)
    ):
        return ROUND_END
    game.player = next_mover
    return NEXT_TURN if game.stock_size else RESHUFFLE


@inlined
def reshuffle(game: State, seed: Array) -> None:
    game.reshuffle_count += 1
    card_count = game.discard_size - 1
    for index in range(card_count):
        game.stock[index] = game.discard[index]
    clear_discard(game)
    push_discard(game, game.discard[card_count])
    shuffle(game, card_count, seed)


@inlined
def end_round(game: State, rules: Rules) -> None:
    seat = game.player
    for _ in range(rules.seat_count):
        seat = next_seat(rules, seat)
        if game.face_down_mask[seat] or seat == game.out or rules.late_reveal:
            _reveal(game, rules, seat)
    if rules.is_golf:
        golf.score_round(game, rules)
    else:
        trash.score_round(game, rules)
    for seat in range(rules.seat_count):
        game.totals[seat] += game.scores[seat]
    game.phase, game.legal_mask = PHASE_OVER, 0


@inlined
def advance_round(game: State, rules: Rules) -> bool:
    """Move on to the next round and its dealer. Return False if the game has ended."""
    for seat in range(rules.seat_count):
        has_won = (
            rules.counts_down and game.finish_position[seat] and game.totals[seat] == rules.win_at
        )
        if has_won or 0 < rules.target <= game.totals[seat]:
            return False
    if game.round >= rules.rounds:
        return False
    game.round += 1
    if rules.out_leads and game.out != NO_SEAT:
        game.dealer = (game.out or rules.seat_count) - 1  # the seat before the one that went out
    else:
        game.dealer = next_seat(rules, game.dealer)
    return True


@inlined
def _reveal(game: State, rules: Rules, seat: int) -> None:
    if not rules.is_golf:
        game.missing_counts[seat] = trash.count_missing_slots(game, rules, seat)
    game.face_down_mask[seat] = 0
    # In Golf the count stays NOT_REVEALED, which is negative, so every revealed seat finishes.
    if game.missing_counts[seat] <= 0 and not game.finish_position[seat]:
        game.finished_count += 1
        game.finish_position[seat] = game.finished_count
