"""The loops over all games, which Python calls. `rules_array` is the rules' array of one record."""

from trashgolf.rl.compiled import golf, observation, rounds, trash
from trashgolf.rl.compiled.compiling import kernel, part
from trashgolf.rl.compiled.moves import count
from trashgolf.rl.compiled.records import GOES_ON, KNOCK, NONE, Array


@part
def _is_legal(legal: int, action: int) -> bool:
    return 0 <= action <= KNOCK and legal >> action & 1 == 1


@kernel
def check(games: Array, actions: Array, allowed: Array) -> None:
    for number in range(len(games)):
        allowed[number] = _is_legal(games[number].legal, actions[number])


@kernel
def play(
    games: Array, rules_array: Array, seed: Array, actions: Array, rewards: Array, done: Array
) -> None:
    """Make legal actions, passing over each NONE. A game that ends is left as it ended."""
    rules = rules_array[0]
    for number in range(len(games)):
        game, action = games[number], actions[number]
        if action == NONE:
            continue
        how = golf.step(game, rules, action) if rules.is_golf else trash.step(game, rules, action)
        if how == GOES_ON:
            continue
        following = rounds.end_turn(game, rules, how)
        if following == rounds.ROUND_END:
            rounds.end_round(game, rules)
            total = 0
            for seat in range(rules.seats):
                total += game.scores[seat]
            for seat in range(rules.seats):
                own = game.scores[seat]
                rewards[number, seat] += (total - own) / (rules.seats - 1) - own
            if rounds.go_on(game, rules):
                rounds.deal(game, rules, seed)
            else:
                done[number] = True
            continue
        if following == rounds.RESHUFFLE:
            rounds.reshuffle(game, seed)
        if rules.is_golf:
            golf.begin_turn(game, rules)
        else:
            trash.begin_turn(game, rules)


@kernel
def deal_again(games: Array, rules_array: Array, seed: Array, which: Array) -> None:
    for number in range(len(games)):
        if which[number]:
            games[number].earlier_games += 1
            rounds.set_up(games[number], rules_array[0])
            rounds.deal(games[number], rules_array[0], seed)


@kernel
def step(
    games: Array, rules_array: Array, seed: Array, actions: Array, rewards: Array, done: Array
) -> int:
    """Check, play and deal again in one call, as a thread waits whenever it takes the GIL back."""
    for number in range(len(games)):
        if not _is_legal(games[number].legal, actions[number]):
            return number
    rewards.fill(0)
    done.fill(False)
    play(games, rules_array, seed, actions, rewards, done)
    deal_again(games, rules_array, seed, done)
    return NONE


@kernel
def pick(games: Array, chances: Array, actions: Array) -> None:
    """Choose uniformly among the legal actions, by numbers from 0 up to 1."""
    for number in range(len(games)):
        legal = games[number].legal
        passed_over, action = int(chances[number] * count(legal)), 0
        for power in range(5, -1, -1):  # a binary search with no branch to mispredict
            below = count(legal >> action & (1 << (1 << power)) - 1)
            is_above = passed_over >= below
            action, passed_over = action + (is_above << power), passed_over - below * is_above
        actions[number] = action if legal else NONE


@kernel
def write_masks(games: Array, masks: Array) -> None:
    for number in range(len(games)):
        legal = games[number].legal
        for action in range(masks.shape[1]):
            masks[number, action] = legal >> action & 1


@kernel
def write_observations(games: Array, rules_array: Array, observers: Array, rows: Array) -> None:
    for number in range(len(games)):
        game, row, observer = games[number], rows[number], observers[number]
        for index in range(len(row)):
            row[index] = 0
        end = observation.write(row, game, rules_array[0], observer)
        if end < len(row):
            observation.write_known(row, end, game, rules_array[0], observer)
