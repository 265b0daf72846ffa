"""Deals, the end of a turn and the end of a game, as in `engine.round` and `engine.match`.

The loops in `kernels` call these functions.
"""

from trashgolf.rl.compiled import golf, trash
from trashgolf.rl.compiled.common import clear_discard, next_seat, push_discard
from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import (
    NO_CARD,
    NO_SEAT,
    NOT_REVEALED,
    PHASE_OVER,
    TURN_ENDS_WITH_KNOCK,
    TURN_ENDS_WITH_SKIP,
    Array,
    CompiledRules,
    GameState,
)
from trashgolf.rl.compiled.shuffle import shuffle

# What must follow the end of a turn.
NEXT_TURN, RESHUFFLE, ROUND_END = range(3)


@inlined
def start_game(state: GameState, rules: CompiledRules) -> None:
    """Reset the round number, the dealer and the totals before the first deal."""
    state.round_number, state.dealer = 1, rules.seat_count - 1
    for seat in range(rules.seat_count):
        state.totals[seat] = rules.starting_total


@inlined
def deal(state: GameState, rules: CompiledRules, seed_bytes: Array) -> None:
    state.turn_count = state.reshuffle_count = state.finished_count = 0
    clear_discard(state)
    state.out_seat, state.held_rank = NO_SEAT, NO_CARD
    state.mover = next_seat(rules, state.dealer)
    for index in range(rules.card_count):
        state.stock[index] = rules.pack[index]
    shuffle(state, rules.card_count, seed_bytes)
    undealt_count = rules.card_count
    for seat in range(rules.seat_count):
        # Under countdown, a seat's total is its layout's size.
        size = state.totals[seat] if rules.counts_down else rules.slot_count
        state.layout_sizes[seat] = size
        for slot_index in range(size):
            undealt_count -= 1
            state.layouts[seat, slot_index] = state.stock[undealt_count]
        state.face_down_masks[seat] = state.fillable_masks[seat] = (1 << size) - 1
        state.seen_by_owner_masks[seat] = state.seen_by_all_masks[seat] = state.finish_positions[
            seat
        ] = 0
        state.missing_counts[seat] = NOT_REVEALED
    state.stock_size = undealt_count - rules.has_upcard
    if rules.has_upcard:
        push_discard(state, state.stock[undealt_count - 1])
    if rules.is_golf:
        golf.begin_round(state, rules)
    else:
        trash.begin_turn(state, rules)


@inlined
def end_turn(state: GameState, rules: CompiledRules, turn_result: int) -> int:
    """Given one of the TURN_ENDS constants, return NEXT_TURN, RESHUFFLE or ROUND_END."""
    state.turn_count += 1
    mover = state.mover
    if state.out_seat != NO_SEAT:
        if not rules.late_reveal:
            _reveal(state, rules, mover)
    elif turn_result == TURN_ENDS_WITH_KNOCK or not state.face_down_masks[mover]:
        state.out_seat = mover
        if turn_result != TURN_ENDS_WITH_KNOCK:
            state.finish_positions[mover] = state.finished_count = 1
        if not rules.has_last_turn:
            return ROUND_END
    next_mover = next_seat(rules, mover)
    if turn_result == TURN_ENDS_WITH_SKIP and next_mover != state.out_seat:
        if state.out_seat != NO_SEAT:
            _reveal(state, rules, next_mover)
        next_mover = next_seat(rules, next_mover)
    nobody_is_out = state.out_seat == NO_SEAT
    if next_mover == state.out_seat or (nobody_is_out and state.turn_count >= rules.max_turns):
        return ROUND_END
    if (
        not state.stock_size
        and nobody_is_out
        and not rules.is_golf
        and trash.is_blocked(state, rules)
    ):
        return ROUND_END
    state.mover = next_mover
    return NEXT_TURN if state.stock_size else RESHUFFLE


@inlined
def reshuffle(state: GameState, seed_bytes: Array) -> None:
    state.reshuffle_count += 1
    card_count = state.discard_size - 1
    for index in range(card_count):
        state.stock[index] = state.discard[index]
    clear_discard(state)
    push_discard(state, state.discard[card_count])
    shuffle(state, card_count, seed_bytes)


@inlined
def end_round(state: GameState, rules: CompiledRules) -> None:
    seat = state.mover
    for _ in range(rules.seat_count):
        seat = next_seat(rules, seat)
        if state.face_down_masks[seat] or seat == state.out_seat or rules.late_reveal:
            _reveal(state, rules, seat)
    if rules.is_golf:
        golf.score_round(state, rules)
    else:
        trash.score_round(state, rules)
    for seat in range(rules.seat_count):
        state.totals[seat] += state.scores[seat]
    state.phase, state.legal_mask = PHASE_OVER, 0


@inlined
def advance_round(state: GameState, rules: CompiledRules) -> bool:
    """Move on to the next round and its dealer. Return False if the game has ended."""
    for seat in range(rules.seat_count):
        has_won = (
            rules.counts_down
            and state.finish_positions[seat]
            and state.totals[seat] == rules.win_at
        )
        if has_won or 0 < rules.target_total <= state.totals[seat]:
            return False
    if state.round_number >= rules.max_rounds:
        return False
    state.round_number += 1
    if rules.out_leads and state.out_seat != NO_SEAT:
        # The dealer sits just before the player who went out.
        state.dealer = (state.out_seat or rules.seat_count) - 1
    else:
        state.dealer = next_seat(rules, state.dealer)
    return True


@inlined
def _reveal(state: GameState, rules: CompiledRules, seat: int) -> None:
    if not rules.is_golf:
        state.missing_counts[seat] = trash.count_missing_slots(state, rules, seat)
    state.face_down_masks[seat] = 0
    # In Golf the count stays NOT_REVEALED, which is negative, so every revealed seat finishes.
    if state.missing_counts[seat] <= 0 and not state.finish_positions[seat]:
        state.finished_count += 1
        state.finish_positions[seat] = state.finished_count
