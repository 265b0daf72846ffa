"""The compiled loops over all games, which `Games` calls. `rules_array` holds one RULES record."""

from trashgolf.rl.compiled import golf, observation, rounds, trash
from trashgolf.rl.compiled.compiling import inlined, kernel
from trashgolf.rl.compiled.moves import bit_count
from trashgolf.rl.compiled.records import KNOCK, NONE, TURN_CONTINUES, Array


@inlined
def _is_legal(legal_mask: int, action: int) -> bool:
    return 0 <= action <= KNOCK and legal_mask >> action & 1 == 1


@kernel
def check_legal(games: Array, actions: Array, is_legal: Array) -> None:
    for number in range(len(games)):
        is_legal[number] = _is_legal(games[number].legal_mask, actions[number])


@kernel
def play(
    games: Array, rules_array: Array, seed: Array, actions: Array, rewards: Array, done: Array
) -> None:
    """Apply legal actions, skipping each NONE. A game that ends is not dealt again."""
    rules = rules_array[0]
    for number in range(len(games)):
        game, action = games[number], actions[number]
        if action == NONE:
            continue
        turn_result = (
            golf.step(game, rules, action) if rules.is_golf else trash.step(game, rules, action)
        )
        if turn_result == TURN_CONTINUES:
            continue
        next_stage = rounds.end_turn(game, rules, turn_result)
        if next_stage == rounds.ROUND_END:
            rounds.end_round(game, rules)
            total = 0
            for seat in range(rules.seat_count):
                total += game.scores[seat]
            for seat in range(rules.seat_count):
                own_score = game.scores[seat]
                rewards[number, seat] += (total - own_score) / (rules.seat_count - 1) - own_score
            if rounds.advance_round(game, rules):
                rounds.deal(game, rules, seed)
            else:
                done[number] = True
            continue
        if next_stage == rounds.RESHUFFLE:
            rounds.reshuffle(game, seed)
        if rules.is_golf:
            golf.begin_turn(game, rules)
        else:
            trash.begin_turn(game, rules)


@kernel
def deal_again(games: Array, rules_array: Array, seed: Array, selected: Array) -> None:
    for number in range(len(games)):
        if selected[number]:
            games[number].earlier_games += 1
            rounds.start_game(games[number], rules_array[0])
            rounds.deal(games[number], rules_array[0], seed)


@kernel
def step(
    games: Array, rules_array: Array, seed: Array, actions: Array, rewards: Array, done: Array
) -> int:
    """Check, play and deal again. Return the index of the first illegal action, or NONE.

    It is one call because a thread has to wait each time that it takes the GIL back.
    """
    for number in range(len(games)):
        if not _is_legal(games[number].legal_mask, actions[number]):
            return number
    rewards.fill(0)
    done.fill(False)
    play(games, rules_array, seed, actions, rewards, done)
    deal_again(games, rules_array, seed, done)
    return NONE


@kernel
def pick_random(games: Array, uniforms: Array, actions: Array) -> None:
    """Choose uniformly among the legal actions, given random numbers in [0, 1)."""
    for number in range(len(games)):
        legal_mask = games[number].legal_mask
        to_skip, action = int(uniforms[number] * bit_count(legal_mask)), 0
        for power in range(5, -1, -1):  # a binary search with no branch to mispredict
            count_below = bit_count(legal_mask >> action & (1 << (1 << power)) - 1)
            is_above = to_skip >= count_below
            action, to_skip = action + (is_above << power), to_skip - count_below * is_above
        actions[number] = action if legal_mask else NONE


@kernel
def write_masks(games: Array, masks: Array) -> None:
    for number in range(len(games)):
        legal_mask = games[number].legal_mask
        for action in range(masks.shape[1]):
            masks[number, action] = legal_mask >> action & 1


@kernel
def write_observations(games: Array, rules_array: Array, observers: Array, rows: Array) -> None:
    for number in range(len(games)):
        game, row, observer = games[number], rows[number], observers[number]
        for index in range(len(row)):
            row[index] = 0
        end = observation.write(row, game, rules_array[0], observer)
        if end < len(row):
            observation.write_known(row, end, game, rules_array[0], observer)
