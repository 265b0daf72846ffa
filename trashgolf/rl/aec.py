"""The PettingZoo environment: one agent for each seat."""

from __future__ import annotations

from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from trashgolf._util.conversion import to_builtin
from trashgolf.game.game import Game
from trashgolf.replay.header import seed_text
from trashgolf.rl import encoding as encodings
from trashgolf.rl import episode
from trashgolf.rl.encoding import Observation
from trashgolf.rules.resolve import RulesLike, make_rules
from trashgolf.table import loop


def env(
    game: str,
    players: int = 2,
    rules: RulesLike = None,
    render_mode: str | None = None,
    *,
    play_forced: bool = True,
    encoding: int | None = None,
) -> MultiAgentEnv:
    """Return a PettingZoo AEC environment whose agents are `player_0`, `player_1`, ...

    Each round's reward is the margin, which sums to zero. Forced actions play themselves unless
    `play_forced` is false. An illegal action raises `IllegalAction` and changes nothing. The
    attribute `game` is the episode's `Game`, which can be saved as a replay. `encoding` is 1
    for rules of format version 1 and otherwise 2, which may be asked for in any game.
    """
    return MultiAgentEnv(
        to_builtin(game), to_builtin(players), rules, render_mode, play_forced, encoding
    )


class MultiAgentEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """The environment that `env` returns, in which the agents act in turn."""

    metadata = {  # noqa: RUF012 - as PettingZoo declares it
        "name": "trashgolf",
        "render_modes": episode.RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game_name: str,
        seat_count: int,
        rules: RulesLike,
        render_mode: str | None,
        play_forced: bool,
        encoding: int | None,
    ) -> None:
        super().__init__()
        self._game_name = game_name
        self._rules = make_rules(game_name, rules, players=seat_count)
        self.encoding = encodings.choose_encoding(self._rules, encoding)
        self.metadata = {**self.metadata, "name": f"trashgolf_v{self.encoding}"}
        self._play_forced = play_forced
        self._no_bots = [None] * seat_count  # so that `loop` plays only forced actions
        self._game: Game | None = None
        self._seed: int | str | None = None
        self._episode_count = 0
        self.render_mode = episode.checked_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(seat_count)]
        self._seat_by_agent = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {
            agent: encodings.observation_space(seat_count, self._rules, self.encoding)
            for agent in self._seat_by_agent
        }
        self.action_spaces = {
            agent: spaces.Discrete(len(encodings.actions(self.encoding)))
            for agent in self._seat_by_agent
        }

    @property
    def game(self) -> Game:
        """The episode's game. It knows every card, so keep it from the policy."""
        return episode.require_game(self._game)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | str | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal as `new_game` does for this seed. Later resets without one follow from it.

        `options` may have a `stack`, as for `new_game`.
        """
        stack = episode.checked_reset_options(options, "stack").get("stack")
        if seed is not None:
            self._seed, self._episode_count = seed_text(seed), 0
        is_later_episode = self._seed is not None and self._episode_count > 0
        deal_seed = f"{self._seed}/{self._episode_count}" if is_later_episode else self._seed
        self._episode_count += 1
        self._game = game = episode.start_game(
            self._game_name, len(self._seat_by_agent), self._rules, deal_seed, stack
        )
        self._rewarded_round_count, self._last_step_had_rewards = 0, False
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        for _ in loop.steps(game, self._no_bots, self._play_forced):
            if game.scores:
                game.undo()  # `reset` cannot return a reward, so leave this action to `step`
                break
        self.agent_selection = self.agents[game.player or 0]

    def observe(self, agent: str) -> Observation:
        return encodings.encode_view(
            (self._game or self.game).view(self._seat_by_agent[agent]), self.encoding
        )

    def step(self, action: Any) -> None:
        game = self._game or self.game  # the slower property is only there to raise before a reset
        agent = self.agent_selection
        if game.is_over or self.truncations[agent] or self.terminations[agent]:
            if not game.is_over:  # a game cannot go on without one of its seats
                self.truncations = dict.fromkeys(self.agents, True)
            self._was_dead_step(action)  # PettingZoo's way to remove an agent that has finished
            return
        game.apply(encodings.action_from_number(action, self.encoding))
        loop.play_on(game, self._no_bots, self._play_forced)
        self._cumulative_rewards[self.agent_selection] = 0.0
        if self._last_step_had_rewards or len(game.scores) > self._rewarded_round_count:
            self._update_rewards(game)
        if game.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[game.player or 0]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return episode.render_game(self._game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _update_rewards(self, game: Game) -> None:
        """Set each agent's reward for the rounds just scored, which is zero if there were none."""
        for agent in self.agents:
            self.rewards[agent] = reward = episode.reward(
                game, self._seat_by_agent[agent], self._rewarded_round_count
            )
            self._cumulative_rewards[agent] += reward
        self._last_step_had_rewards = len(game.scores) > self._rewarded_round_count
        self._rewarded_round_count = len(game.scores)
