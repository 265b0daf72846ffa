"""The Gymnasium vector environment: one learner at each of many tables, on the compiled engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import quote_with_type
from trashgolf.core.actions import PASS
from trashgolf.core.seats import checked_seat
from trashgolf.errors import InvalidArgument
from trashgolf.replay.header import seed_text
from trashgolf.rl import batched, episode
from trashgolf.rl import encoding as encodings
from trashgolf.rl.encoding import Observation
from trashgolf.rules.resolve import RulesLike, make_rules

Array = NDArray[Any]
Policy = Callable[[Observation], ArrayLike]

_NO_ACTION = -1


class CompiledVectorEnv(batched.UnsharedArraysMixin, VectorEnv[Observation, Any, Array]):
    """The environment that `gymnasium.make_vec` returns. Each table acts as `gym_env` does.

    An opponent is "random", or a function from rows of observations to an action for each row.
    """

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        num_envs: int,
        opponents: Iterable[str | Policy] = ("random",),
        rules: RulesLike = None,
        render_mode: None = None,
        *,
        seat: int | None = None,
        encoding: int | None = None,
        max_episode_steps: None = None,
    ) -> None:
        for name, value in (("render_mode", render_mode), ("max_episode_steps", max_episode_steps)):
            if value is not None:
                raise InvalidArgument(f'for {name}, give make_vec vectorization_mode="sync"')
        self.num_envs = batched.checked_game_count(num_envs)
        self._opponent_policies = _checked_opponents(opponents)
        self._seat_count = seat_count = len(self._opponent_policies) + 1
        self._rules = rules = make_rules(to_builtin(game), rules, players=seat_count)
        self._fixed_seat = None if seat is None else checked_seat(seat, seat_count)
        self.encoding = encodings.choose_encoding(rules, encoding)
        self._action_count = len(encodings.actions(self.encoding))
        self._observation_size = encodings.observation_size(seat_count, rules, self.encoding)
        self.single_observation_space = encodings.observation_space(
            seat_count, rules, self.encoding
        )
        self.single_action_space = spaces.Discrete(self._action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        # A placeholder until `reset`, made now so as to fail early if Numba is missing.
        self._engine = batched.make_compiled_games(rules, seat_count, game_count=1, seed="")
        self._is_ready = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal as `batch` does for this seed, and play up to each learner's first choice."""
        if options and "reset_mask" in options:
            raise InvalidArgument("tables are reset all together; each deals again by itself")
        episode.checked_reset_options(options)
        super().reset(seed=to_builtin(seed))
        deal_seed = self.np_random.bytes(16).hex() if seed is None else seed_text(to_builtin(seed))
        self._engine = batched.make_compiled_games(
            self._rules, self._seat_count, self.num_envs, deal_seed
        )
        self.seats = self._choose_seats()  # the learner's seat at each table
        self._pending_rewards, self._has_ended = self._engine.zeroed_rewards_and_done()
        self._restarts_next_step = np.zeros(self.num_envs, bool)
        self._illegal_streaks = np.zeros(self.num_envs, int)
        self._is_ready = True
        self._play_until_learners_choose()
        return self._observation(), self._info(np.zeros(self.num_envs, bool))

    def step(self, actions: ArrayLike) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """Act at each table. One that ended in the last step ignores its action and deals again."""
        self._check_ready()
        actions, engine = encodings.checked_action_numbers(actions, self.num_envs), self._engine
        is_new_game = self._restarts_next_step
        is_legal = engine.are_legal(actions) & ~self._has_ended
        is_illegal = ~is_legal & ~self._has_ended
        legal_actions = np.where(is_legal, actions, _NO_ACTION)
        engine.apply_actions(legal_actions, self._pending_rewards, self._has_ended)
        engine.start_new_games(is_new_game)
        self.seats = np.where(is_new_game, self._choose_seats(), self.seats)
        self._has_ended &= ~is_new_game
        self._illegal_streaks = np.where(is_illegal, self._illegal_streaks + 1, 0)
        is_forfeited = self._illegal_streaks == episode.MAX_ILLEGAL_ACTIONS
        self._has_ended |= is_forfeited
        self._play_until_learners_choose()
        # As after a reset, rewards from before a new game's first choice come with the next step.
        rewards = self._pending_rewards[np.arange(self.num_envs), self.seats]
        rewards *= ~is_new_game  # zero at those tables
        self._pending_rewards[~is_new_game] = 0
        for table_index in np.flatnonzero(is_forfeited).tolist():
            rewards[table_index] += episode.forfeit_reward(
                self._rules, engine.scored_round_count(table_index)
            )
        self._restarts_next_step = self._has_ended & ~is_new_game
        terminated, info = self._restarts_next_step.copy(), self._info(is_illegal)
        return self._observation(), rewards, terminated, is_forfeited, info

    def action_masks(self) -> NDArray[np.int8]:
        """Return each table's mask of legal actions. Where the game is over it has only `pass`."""
        self._check_ready()
        masks = self._engine.action_masks(self._action_count)
        masks[self._has_ended] = encodings.action_mask((PASS,), self.encoding)
        return masks

    def _play_until_learners_choose(self) -> None:
        """Play opponents' and forced moves, until each learner has a choice or has finished."""
        engine = self._engine
        while True:
            movers, has_choice = engine.movers(), engine.legal_action_counts() > 1
            needs_move = ~self._has_ended & ~(has_choice & (movers == self.seats))
            if not needs_move.any():
                return
            actions = engine.random_actions(self.np_random)
            for index, policy in enumerate(self._opponent_policies):
                opponent_seats = np.where(index < self.seats, index, index + 1)  # skip the learner
                is_opponents_turn = needs_move & has_choice & (movers == opponent_seats)
                if policy and is_opponents_turn.any():
                    self._write_policy_actions(policy, np.flatnonzero(is_opponents_turn), actions)
            actions[~needs_move] = _NO_ACTION
            engine.apply_actions(actions, self._pending_rewards, self._has_ended)

    def _write_policy_actions(self, policy: Policy, table_indexes: Array, actions: Array) -> None:
        engine = self._engine
        rows = engine.observations(engine.movers(), self._observation_size, table_indexes)
        self._is_ready = False  # if the policy fails, tables are mid-turn and need a reset
        masks = engine.action_masks(self._action_count, table_indexes)
        policy_actions = policy({"observation": rows, "action_mask": masks})
        actions[table_indexes] = encodings.checked_action_numbers(
            policy_actions, len(table_indexes)
        )
        illegal_indexes = table_indexes[~engine.are_legal(actions)[table_indexes]]
        for table_index in illegal_indexes:
            mask = engine.action_masks(self._action_count)[table_index]
            raise batched.illegal_action_error(
                f"the opponent in game {table_index}", actions[table_index], mask, self.encoding
            )
        self._is_ready = True

    def _choose_seats(self) -> Array:
        if self._fixed_seat is None:
            return self.np_random.integers(self._seat_count, size=self.num_envs)
        return np.full(self.num_envs, self._fixed_seat)

    def _observation(self) -> Observation:
        rows = self._engine.observations(self.seats, self._observation_size)
        return {"observation": rows, "action_mask": self.action_masks()}

    def _info(self, is_illegal: Array) -> dict[str, Any]:
        # In Gymnasium, "_illegal" says which tables have a value under "illegal".
        return {"illegal": is_illegal, "_illegal": np.ones(self.num_envs, bool)}

    def _check_ready(self) -> None:
        if not self._is_ready:
            raise InvalidArgument("there are no games until reset() has been called")


def _checked_opponents(opponents: Iterable[str | Policy]) -> list[Policy | None]:
    """Return each opponent's policy, with None for "random"."""
    if isinstance(opponents, str) or not isinstance(opponents, Iterable):
        raise InvalidArgument(
            f'opponents are a list, such as ["random"], not {quote_with_type(opponents)}'
        )
    opponent_list = list(opponents)
    for opponent in opponent_list:
        if not callable(opponent) and opponent != "random":
            raise InvalidArgument(
                'here an opponent is "random" or a function of arrays, '
                f"not {quote_with_type(opponent)}; "
                'for a bot, give make_vec vectorization_mode="sync"'
            )
    return [opponent if callable(opponent) else None for opponent in opponent_list]
