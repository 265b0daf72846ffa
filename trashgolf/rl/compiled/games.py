"""`CompiledGames`: the states of many games, with methods that run the loops in `kernels`."""

import numpy as np

from trashgolf.rl.compiled import kernels
from trashgolf.rl.compiled.dtypes import GAME_STATE, Array, rules_as_array
from trashgolf.rules.options import AnyRules


class CompiledGames:
    """A batch of games. Every array that its methods take or return has a row for each game.

    The first game at index i has the seed `seed/i`, and the kth game after it has `seed/i/k`.
    """

    def __init__(self, rules: AnyRules, seat_count: int, game_count: int, seed: str) -> None:
        self.seat_count, self.seed = seat_count, seed
        self._rules_array = rules_as_array(rules, seat_count)
        self._seed_bytes = np.array(bytearray(f"/{seed}".encode()))
        self.states = np.zeros(game_count, GAME_STATE)
        self.states["batch_index"] = np.arange(game_count)
        self.states["earlier_game_count"] = -1  # starting the first game makes it 0
        self.start_new_games(np.ones(game_count, bool))

    def seed_of(self, index: int, games_ago: int = 0) -> str:
        earlier_count = self.states["earlier_game_count"][index] - games_ago
        return f"{self.seed}/{index}/{earlier_count}" if earlier_count else f"{self.seed}/{index}"

    def movers(self) -> Array:
        return self.states["mover"].astype(np.int64)

    def legal_action_counts(self) -> Array:
        """How many actions are legal in each game: none if it has ended."""
        counts: Array = np.bitwise_count(self.states["legal_mask"])
        return counts

    def scored_round_count(self, index: int) -> int:
        """The number of rounds scored so far in an unfinished game."""
        return int(self.states["round_number"][index]) - 1

    def are_legal(self, actions: Array) -> Array:
        """For each game, whether its action is legal."""
        is_legal = np.empty(len(self.states), bool)
        kernels.check_legal(self.states, actions, is_legal)
        return is_legal

    def zeroed_rewards_and_done(self) -> tuple[Array, Array]:
        """Zeroed rewards and done flags, for `apply_actions` to update."""
        return np.zeros((len(self.states), self.seat_count)), np.zeros(len(self.states), bool)

    def apply_actions(self, actions: Array, rewards: Array, done: Array) -> None:
        """Play the actions unchecked, add to `rewards`, and set `done` where a game ends.

        Each action must be legal, or NO_ACTION to leave that game alone.
        """
        kernels.apply_actions(
            self.states, self._rules_array, self._seed_bytes, actions, rewards, done
        )

    def apply_and_restart(self, actions: Array) -> tuple[Array, Array, int | None]:
        """Play the actions, replace each game that ends, and return the rewards and done flags.

        The third value is the index of the first illegal action, or None. If there is one, no game
        is changed.
        """
        game_count = len(self.states)
        rewards, done = np.empty((game_count, self.seat_count)), np.empty(game_count, bool)
        illegal_index = kernels.apply_and_restart(
            self.states, self._rules_array, self._seed_bytes, actions, rewards, done
        )
        return rewards, done, None if illegal_index == kernels.ALL_LEGAL else illegal_index

    def start_new_games(self, is_selected: Array) -> None:
        kernels.start_new_games(self.states, self._rules_array, self._seed_bytes, is_selected)

    def random_actions(self, rng: np.random.Generator) -> Array:
        actions = np.empty(len(self.states), np.int64)
        kernels.pick_random_actions(self.states, rng.random(len(actions)), actions)
        return actions

    def action_masks(self, action_count: int, selected: Array | slice = slice(None)) -> Array:
        states = self.states[selected]
        action_masks = np.empty((len(states), action_count), np.int8)
        kernels.write_action_masks(states, action_masks)
        return action_masks

    def observations(
        self, observer_seats: Array, row_size: int, selected: Array | slice = slice(None)
    ) -> Array:
        """Encode each selected game as its observer sees it. `row_size` decides the encoding."""
        states = self.states[selected]
        rows = np.empty((len(states), row_size), np.float32)
        kernels.write_observations(states, self._rules_array, observer_seats[selected], rows)
        return rows
