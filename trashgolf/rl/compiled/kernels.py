"""The compiled loops over all games, which `CompiledGames` calls. They write into their arguments.

`rules_array` has the rules as its one element.
"""

from trashgolf.rl.compiled import golf, observation, rounds, trash
from trashgolf.rl.compiled.common import bit_count
from trashgolf.rl.compiled.compiling import inlined, kernel
from trashgolf.rl.compiled.dtypes import KNOCK, NO_ACTION, TURN_CONTINUES, Array

ALL_LEGAL = -1


@inlined
def _is_legal(legal_mask: int, action: int) -> bool:
    return 0 <= action <= KNOCK and ((legal_mask >> action) & 1) == 1  # KNOCK is the highest


@kernel
def check_legal(states: Array, actions: Array, is_legal: Array) -> None:
    for game_index in range(len(states)):
        is_legal[game_index] = _is_legal(states[game_index].legal_mask, actions[game_index])


@kernel
def apply_actions(
    states: Array,
    rules_array: Array,
    seed_bytes: Array,
    actions: Array,
    rewards: Array,
    done: Array,
) -> None:
    """Apply legal actions, skipping each NO_ACTION. A finished game is not restarted."""
    rules = rules_array[0]
    for game_index in range(len(states)):
        state, action = states[game_index], actions[game_index]
        if action == NO_ACTION:
            continue
        turn_result = (
            golf.apply_action(state, rules, action)
            if rules.is_golf
            else trash.apply_action(state, rules, action)
        )
        if turn_result == TURN_CONTINUES:
            continue
        next_stage = rounds.end_turn(state, rules, turn_result)
        if next_stage == rounds.ROUND_END:
            rounds.end_round(state, rules)
            score_sum = 0
            for seat in range(rules.seat_count):
                score_sum += state.scores[seat]
            for seat in range(rules.seat_count):
                own_score = state.scores[seat]
                others_mean = (score_sum - own_score) / (rules.seat_count - 1)
                rewards[game_index, seat] += others_mean - own_score
            if rounds.advance_round(state, rules):
                rounds.deal(state, rules, seed_bytes)
            else:
                done[game_index] = True
            continue
        if next_stage == rounds.RESHUFFLE:
            rounds.reshuffle(state, seed_bytes)
        if rules.is_golf:
            golf.begin_turn(state, rules)
        else:
            trash.begin_turn(state, rules)


@kernel
def start_new_games(
    states: Array, rules_array: Array, seed_bytes: Array, is_selected: Array
) -> None:
    for game_index in range(len(states)):
        if is_selected[game_index]:
            states[game_index].earlier_game_count += 1
            rounds.start_game(states[game_index], rules_array[0])
            rounds.deal(states[game_index], rules_array[0], seed_bytes)


@kernel
def apply_and_restart(
    states: Array,
    rules_array: Array,
    seed_bytes: Array,
    actions: Array,
    rewards: Array,
    done: Array,
) -> int:
    """Check the actions, apply them, and restart the games that end.

    Return the first illegal action's index, or ALL_LEGAL. These steps share one kernel so that the
    GIL is reacquired only once.
    """
    for game_index in range(len(states)):
        if not _is_legal(states[game_index].legal_mask, actions[game_index]):
            return game_index
    rewards.fill(0)
    done.fill(False)
    apply_actions(states, rules_array, seed_bytes, actions, rewards, done)
    start_new_games(states, rules_array, seed_bytes, done)
    return ALL_LEGAL


@kernel
def pick_random_actions(states: Array, random_fractions: Array, actions: Array) -> None:
    """Choose uniformly among the legal actions, given random numbers in [0, 1)."""
    for game_index in range(len(states)):
        legal_mask = states[game_index].legal_mask
        skip_count, action = int(random_fractions[game_index] * bit_count(legal_mask)), 0
        # Skip that many set bits, by a binary search that multiplies by a bool so as not to branch.
        for power in range(5, -1, -1):
            half_width = 1 << power
            count_below = bit_count((legal_mask >> action) & ((1 << half_width) - 1))
            is_above = skip_count >= count_below
            action, skip_count = action + (is_above << power), skip_count - count_below * is_above
        actions[game_index] = action if legal_mask else NO_ACTION


@kernel
def write_action_masks(states: Array, action_masks: Array) -> None:
    for game_index in range(len(states)):
        legal_mask = states[game_index].legal_mask
        for action in range(action_masks.shape[1]):
            action_masks[game_index, action] = (legal_mask >> action) & 1


@kernel
def write_observations(
    states: Array, rules_array: Array, observers: Array, observations: Array
) -> None:
    rules = rules_array[0]
    for game_index in range(len(states)):
        state, row, observer = states[game_index], observations[game_index], observers[game_index]
        for index in range(len(row)):
            row[index] = 0
        # An encoding is a version of the observation. Encoding 2 adds fields, so it is longer.
        encoding_1_end = observation.write_encoding_1(row, state, rules, observer)
        if encoding_1_end < len(row):
            observation.append_encoding_2(row, encoding_1_end, state, rules, observer)
