"""`Games`: the records of many games, with methods that run the `kernels`. `rl.batch` uses it."""

import numpy as np

from trashgolf.rl.compiled import kernels
from trashgolf.rl.compiled.records import GAME, NONE, Array, rules_record
from trashgolf.rules.options import AnyRules


class Games:
    """Game i has the seed `seed/i`, and when it is dealt again for the kth time `seed/i/k`."""

    def __init__(self, rules: AnyRules, seats: int, count: int, seed: str) -> None:
        self.seats, self.seed = seats, seed
        self._rules = rules_record(rules, seats)
        self._seed = np.array(bytearray(f"/{seed}".encode()))
        self.records = np.zeros(count, GAME)
        self.records["number"], self.records["earlier_games"] = np.arange(count), -1
        self.deal_again(np.ones(count, bool))

    def seed_of(self, number: int, games_ago: int = 0) -> str:
        earlier_games = self.records["earlier_games"][number] - games_ago
        return f"{self.seed}/{number}/{earlier_games}" if earlier_games else f"{self.seed}/{number}"

    def movers(self) -> Array:
        return self.records["player"].astype(np.int64)

    def legal_counts(self) -> Array:
        """How many actions are legal in each game: none if it has ended."""
        counts: Array = np.bitwise_count(self.records["legal_mask"])
        return counts

    def rounds_scored(self, number: int) -> int:
        """The number of rounds scored so far in an unfinished game."""
        return int(self.records["round"][number]) - 1

    def are_legal(self, actions: Array) -> Array:
        """For each game, whether its action is legal."""
        is_legal = np.empty(len(self.records), bool)
        kernels.check_legal(self.records, actions, is_legal)
        return is_legal

    def zero_results(self) -> tuple[Array, Array]:
        """Zeroed rewards and done flags, for `play` to update."""
        return np.zeros((len(self.records), self.seats)), np.zeros(len(self.records), bool)

    def play(self, actions: Array, rewards: Array, done: Array) -> None:
        """Each action must be legal, or NONE to leave that game alone."""
        kernels.play(self.records, self._rules, self._seed, actions, rewards, done)

    def step(self, actions: Array) -> tuple[Array, Array] | int:
        """Return rewards and done flags, or change nothing and return the first illegal index."""
        count = len(self.records)
        results = np.empty((count, self.seats)), np.empty(count, bool)
        first_illegal = kernels.step(self.records, self._rules, self._seed, actions, *results)
        return results if first_illegal == NONE else first_illegal

    def deal_again(self, selected: Array) -> None:
        kernels.deal_again(self.records, self._rules, self._seed, selected)

    def random_actions(self, rng: np.random.Generator) -> Array:
        actions = np.empty(len(self.records), np.int64)
        kernels.pick_random(self.records, rng.random(len(actions)), actions)
        return actions

    def masks(self, action_count: int, selected: Array | slice = slice(None)) -> Array:
        records = self.records[selected]
        masks = np.empty((len(records), action_count), np.int8)
        kernels.write_masks(records, masks)
        return masks

    def observations(
        self, observers: Array, size: int, selected: Array | slice = slice(None)
    ) -> Array:
        """Return a row of `size` numbers for each selected game. `size` decides the encoding."""
        records = self.records[selected]
        rows = np.empty((len(records), size), np.float32)
        kernels.write_observations(records, self._rules, observers[selected], rows)
        return rows
