"""The Gymnasium environment: one learner, with bots in the other seats."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any
from warnings import warn

import gymnasium
import numpy as np
from numpy.typing import NDArray

from trashgolf._util.conversion import to_builtin
from trashgolf.bots.agents import BotLike, checked_bots, open_players
from trashgolf.core.actions import PASS
from trashgolf.core.seats import checked_seat
from trashgolf.errors import IllegalAction, UnreadableAction
from trashgolf.game.game import Game
from trashgolf.rl import encoding as encodings
from trashgolf.rl import episode
from trashgolf.rl.encoding import Observation
from trashgolf.rules.resolve import RulesLike, make_rules
from trashgolf.table import loop


def gym_env(
    game: str,
    opponents: Iterable[BotLike] = ("greedy",),
    rules: RulesLike = None,
    render_mode: str | None = None,
    *,
    seat: int | None = None,
    encoding: int | None = None,
) -> SingleAgentEnv:
    """Return a Gymnasium environment for one learner against bots, given as for `play`.

    The learner's seat is drawn at each reset unless it is given. An illegal action changes
    nothing and sets `info["illegal"]`; 100 in a row forfeit the game, with a reward below any
    that play could give. The attributes `game` and `seat` are the episode's `Game` and the
    learner's seat. `encoding` is as for `env`.
    """
    return SingleAgentEnv(to_builtin(game), opponents, rules, render_mode, seat, encoding)


class SingleAgentEnv(gymnasium.Env[Observation, Any]):
    """The environment that `gym_env` returns."""

    metadata = {"render_modes": episode.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game_name: str,
        opponents: Iterable[BotLike],
        rules: RulesLike,
        render_mode: str | None,
        seat: int | None,
        encoding: int | None,
    ) -> None:
        self._opponent_bots = checked_bots(opponents)
        self._seat_count = len(self._opponent_bots) + 1
        self._game_name = game_name
        self._rules = make_rules(game_name, rules, players=self._seat_count)
        self.encoding = encodings.choose_encoding(self._rules, encoding)
        self._fixed_seat = None if seat is None else checked_seat(seat, self._seat_count)
        self._game: Game | None = None
        self.render_mode = episode.checked_render_mode(render_mode)
        self.observation_space = encodings.observation_space(
            self._seat_count, self._rules, self.encoding
        )
        self.action_space = gymnasium.spaces.Discrete(len(encodings.actions(self.encoding)))
        self._open_opponents()

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the opponents. A copy starts its own, and tells them the game so far."""
        unpicklable = {"_resources", "_opponent_players", "_players_by_seat"}
        return {name: value for name, value in vars(self).items() if name not in unpicklable}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open_opponents()
        if self._game:
            self._seat_opponents()

    @property
    def game(self) -> Game:
        """The episode's game. It knows every card, so keep it from the policy."""
        return episode.require_game(self._game)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal as `new_game` does for this seed, and play up to the learner's first choice.

        `options` may have a `stack`, as for `new_game`, and this episode's `seat`.
        """
        reset_options = episode.checked_reset_options(options, "stack", "seat")
        super().reset(seed=to_builtin(seed))
        random_seat = int(self.np_random.integers(self._seat_count))
        seat = reset_options.get("seat", self._fixed_seat)
        self.seat = random_seat if seat is None else checked_seat(seat, self._seat_count)
        deal_seed = self.np_random.bytes(16).hex() if seed is None else seed
        self._game = episode.start_game(
            self._game_name, self._seat_count, self._rules, deal_seed, reset_options.get("stack")
        )
        self._seat_opponents()
        self._rewarded_round_count = self._illegal_streak = 0
        loop.play_on(self.game, self._players_by_seat)
        return self._observation(), {"illegal": False}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        game, is_forfeited = self.game, False
        if not game.is_over:
            try:
                game.apply(encodings.action_from_number(action, self.encoding))
                self._illegal_streak = 0
            except IllegalAction as error:
                if isinstance(error, UnreadableAction):
                    warn(f"{error.message}, so it counts as illegal", stacklevel=2)
                self._illegal_streak += 1
                if self._illegal_streak < episode.MAX_ILLEGAL_ACTIONS:
                    terminated = truncated = False
                    return self._observation(), 0.0, terminated, truncated, {"illegal": True}
                is_forfeited = True
                game.forfeit(self.seat, "illegal")
            loop.play_on(self.game, self._players_by_seat)
        reward = episode.reward(game, self.seat, self._rewarded_round_count)
        if is_forfeited:
            reward += episode.forfeit_reward(self._rules, len(game.scores))
        self._rewarded_round_count = len(game.scores)
        if self.render_mode == "human":
            self.render()
        return self._observation(), reward, game.is_over, is_forfeited, {"illegal": is_forfeited}

    def action_masks(self) -> NDArray[np.int8]:
        """Return the mask of legal actions. After the end it has `pass`, so it is never empty."""
        return encodings.action_mask(self.game.legal_actions() or (PASS,), self.encoding)

    def render(self) -> Any:
        return episode.render_game(self._game, self.render_mode)

    def close(self) -> None:
        self._resources.close()

    def _open_opponents(self) -> None:
        self._resources = ExitStack()
        self._opponent_players = self._resources.enter_context(open_players(self._opponent_bots))

    def _seat_opponents(self) -> None:
        opponents = self._opponent_players
        self._players_by_seat = [*opponents[: self.seat], None, *opponents[self.seat :]]
        loop.tell_bots_their_seats(self.game, self._players_by_seat)

    def _observation(self) -> Observation:
        encoded = encodings.encode_view(self.game.view(self.seat), self.encoding)
        return {**encoded, "action_mask": self.action_masks()}
