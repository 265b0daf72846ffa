"""The Gymnasium environment: one learner, with bots in the other seats."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from trashgolf.actions import PASS
from trashgolf.bots.agents import Bot, bot_list, opened
from trashgolf.errors import IllegalAction, InvalidArgument
from trashgolf.game.game import Game
from trashgolf.rl import encoding, episode
from trashgolf.rl.encoding import ACTIONS, Observation
from trashgolf.rules.resolve import RulesLike, make_rules
from trashgolf.text import quote

_ILLEGAL_TRIES = 100  # in a row; a policy that ignores the mask must not loop for ever


def gym_env(
    game: str,
    opponents: Iterable[Bot] = ("greedy",),
    rules: RulesLike = None,
    render_mode: str | None = None,
    *,
    seat: int | None = None,
) -> SoloEnv:
    """Return a Gymnasium environment for one learner against bots, given as for `play`.

    The learner's seat is drawn at each reset unless it is given. An illegal action changes
    nothing and sets `info["illegal"]`; 100 in a row truncate the episode. The attributes `game`
    and `seat` are the episode's `Game` and the learner's seat.
    """
    return SoloEnv(game, opponents, rules, render_mode, seat)


class SoloEnv(gymnasium.Env[Observation, Any]):
    """See `gym_env`."""

    metadata = {"render_modes": episode.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        opponents: Iterable[Bot],
        rules: RulesLike,
        render_mode: str | None,
        seat: int | None,
    ) -> None:
        bots = bot_list(opponents)
        self._seats = len(bots) + 1
        if seat is not None and (type(seat) is not int or not 0 <= seat < self._seats):
            raise InvalidArgument(f"there is no seat {quote(seat)}; seats are 0 to {len(bots)}")
        self._name = game
        self._rules = make_rules(game, rules, players=self._seats)
        self._fixed_seat = seat
        self._game: Game | None = None
        self.render_mode = episode.checked_render_mode(render_mode)
        self.observation_space = encoding.observation_space(self._seats, self._rules)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self._resources = ExitStack()
        self._opponents = self._resources.enter_context(opened(bots))

    @property
    def game(self) -> Game:
        """The episode's game. It knows every card, so keep it from the policy."""
        return episode.under_way(self._game)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal as `new_game` does for this seed, and play up to the learner's first choice."""
        super().reset(seed=seed)
        drawn_seat = int(self.np_random.integers(self._seats))
        self.seat = drawn_seat if self._fixed_seat is None else self._fixed_seat
        deal = self.np_random.bytes(16).hex() if seed is None else seed
        self._game = episode.deal(self._name, self._seats, self._rules, deal)
        others = (seat for seat in range(self._seats) if seat != self.seat)
        self._bots = dict(zip(others, self._opponents, strict=True))
        for seat, bot in self._bots.items():
            bot.sit(self._game, seat)
        self._rounds_paid = self._illegal_tries = 0
        self._play_to_a_choice()
        return self._observation(), {"illegal": False}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        game = self.game
        if not game.is_over:
            try:
                game.apply(encoding.action_numbered(action))
            except IllegalAction:
                self._illegal_tries += 1
                is_stuck = self._illegal_tries >= _ILLEGAL_TRIES
                return self._observation(), 0.0, False, is_stuck, {"illegal": True}
            self._illegal_tries = 0
            self._play_to_a_choice()
        reward = episode.reward(game, self.seat, self._rounds_paid)
        self._rounds_paid = len(game.scores)
        if self.render_mode == "human":
            self.render()
        return self._observation(), reward, game.is_over, False, {"illegal": False}

    def action_masks(self) -> NDArray[np.int8]:
        """The legal actions. Once the game is over it offers `pass`, so it is never empty."""
        return encoding.mask_of(self.game.legal_actions() or (PASS,))

    def render(self) -> Any:
        return episode.rendered(self._game, self.render_mode)

    def close(self) -> None:
        self._resources.close()

    def _observation(self) -> Observation:
        return {**encoding.observe(self.game.view(self.seat)), "action_mask": self.action_masks()}

    def _play_to_a_choice(self) -> None:
        game = self.game
        while (mover := game.player) is not None:
            legal = game.legal_actions()
            if len(legal) > 1 and mover == self.seat:
                return
            game.apply(legal[0] if len(legal) == 1 else self._bots[mover].choose())
        for bot in self._bots.values():
            bot.leave()
