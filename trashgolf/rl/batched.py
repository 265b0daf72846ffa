"""`batch`: many games stepped at once, with arrays in and arrays out."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import join_words, quote_with_type
from trashgolf.core.actions import describe_legal_actions
from trashgolf.errors import (
    IllegalAction,
    InvalidArgument,
    InvalidRules,
    NoReplay,
    missing_extra_error,
)
from trashgolf.game.game import Game
from trashgolf.replay.header import MAX_SEED_LENGTH, check_text, make_header
from trashgolf.rl import encoding as encodings
from trashgolf.rl import episode
from trashgolf.rl.encoding import Observation
from trashgolf.rules.house.registry import name_of
from trashgolf.rules.options import AnyRules
from trashgolf.rules.resolve import RulesLike

if TYPE_CHECKING:
    from trashgolf.rl.compiled.games import CompiledGames

MAX_GAMES = 1 << 20


def batch(
    game: str,
    games: int,
    players: int = 2,
    rules: RulesLike = None,
    seed: str | int | None = None,
    *,
    record: bool = False,
    encoding: int | None = None,
) -> Batch:
    """Return that many games, to be stepped together. It needs the `batch` extra.

    Game i starts with the seed `seed/i`. One that ends is dealt again at once, the kth time with
    `seed/i/k`. With `record`, `game(i)` gives any of them as a `Game`. `encoding` is as for `env`.
    """
    return Batch(game, games, players, rules, seed, record, encoding)


class UnsharedArraysMixin:
    """Gives each copy or unpickled object its own writable arrays.

    Compiled code writes to the arrays without checks, so they must not be shared or read-only.
    """

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(deepcopy(state))


class Batch(UnsharedArraysMixin):
    """Games that are stepped together. Get one from `batch`, and use it from one thread at a time.

    No array that it hands out is changed later, so they may be kept.

    Attributes:
        rewards: (games, players), each seat's margin in a round that the last step ended.
        done: (games,), which games the last step ended.
        rules, seed, encoding: as given, or as chosen where none was.
    """

    def __init__(
        self,
        game: str,
        games: int,
        players: int,
        rules: RulesLike,
        seed: str | int | None,
        record: bool,
        encoding: int | None,
    ) -> None:
        header = make_header(game, players=players, seed=seed, rules=rules)
        self._game_name, self.rules, self.seed = header.game_name, header.rules, header.seed
        check_text("the seed", self.seed, 1, MAX_SEED_LENGTH - 20)  # leaves room for "/i/k"
        seat_count = len(header.players)
        self.encoding = encodings.choose_encoding(self.rules, encoding)
        self._actions = encodings.actions(self.encoding)
        self._observation_size = encodings.observation_size(seat_count, self.rules, self.encoding)
        game_count = checked_game_count(games)
        self._engine = make_compiled_games(self.rules, seat_count, game_count, self.seed)
        self._history = _ActionHistory(game_count) if record else None
        self.rewards, self.done = self._engine.zeroed_rewards_and_done()

    def __len__(self) -> int:
        return len(self._engine.states)

    @property
    def player(self) -> NDArray[np.int64]:
        """The seat to act in each game, with the shape (games,)."""
        return self._engine.movers()

    @property
    def mask(self) -> NDArray[np.int8]:
        """1 for each legal action and 0 for the others, with the shape (games, actions)."""
        return self._engine.action_masks(len(self._actions))

    def observe(self) -> Observation:
        """Return what `rl.observe` gives for each mover's view, with a row for each game."""
        rows = self._engine.observations(self.player, self._observation_size)
        return {"observation": rows, "action_mask": self.mask}

    def random_actions(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """Return a legal action for each game, picked uniformly."""
        if not isinstance(rng, np.random.Generator):
            raise InvalidArgument(
                f"rng is made by numpy.random.default_rng(), not {quote_with_type(rng)}"
            )
        return self._engine.random_actions(rng)

    def step(self, actions: ArrayLike) -> None:
        """Act in each game, even where that is forced, or raise `IllegalAction` and change none."""
        action_numbers = encodings.checked_action_numbers(actions, len(self))
        rewards, done, illegal_index = self._engine.apply_and_restart(action_numbers)
        if illegal_index is not None:
            action_number, mask = action_numbers[illegal_index], self.mask[illegal_index]
            raise illegal_action_error(f"game {illegal_index}", action_number, mask, self.encoding)
        self.rewards, self.done = rewards, done
        if self._history:
            self._history.add(action_numbers, self.done)

    def game(self, number: int, *, finished: bool = False) -> Game:
        """Return the current game at that index, or with `finished` the last one to end there."""
        if not self._history:
            raise NoReplay("this batch keeps no moves; make it with record=True")
        index = to_builtin(number)
        if type(index) is not int or not 0 <= index < len(self):
            raise InvalidArgument(
                f"the games are 0 to {len(self) - 1}, not {quote_with_type(index)}"
            )
        history = self._history
        action_numbers = (
            history.finished_by_index.get(index) if finished else history.current_actions(index)
        )
        if action_numbers is None:
            raise InvalidArgument(f"game {index} has not ended yet")
        seed = self._engine.seed_of(index, games_ago=1 if finished else 0)
        replayed_game = episode.start_game(
            self._game_name, self._engine.seat_count, self.rules, seed, stack=None
        )
        for action_number in action_numbers:
            replayed_game.apply(self._actions[action_number])
        return replayed_game


class _ActionHistory:
    """The action numbers of each current game, and of the last game that finished at its index."""

    def __init__(self, game_count: int) -> None:
        self.finished_by_index: dict[int, bytes] = {}
        self._rows = np.zeros((game_count, 64), np.uint8)  # a row for each game; `add` widens it
        self._lengths = np.zeros(game_count, np.int64)

    def current_actions(self, index: int) -> bytes:
        return self._rows[index, : self._lengths[index]].tobytes()

    def add(self, action_numbers: NDArray[Any], done: NDArray[Any]) -> None:
        if self._lengths.max() == self._rows.shape[1]:
            self._rows = np.hstack([self._rows, self._rows])
        self._rows[np.arange(len(action_numbers)), self._lengths] = action_numbers
        self._lengths += 1
        self.finished_by_index |= {
            index: self.current_actions(index) for index in np.flatnonzero(done).tolist()
        }
        self._lengths[done] = 0


def checked_game_count(count: object) -> int:
    if type(count := to_builtin(count)) is not int or not 1 <= count <= MAX_GAMES:
        raise InvalidArgument(f"a batch has 1 to {MAX_GAMES:,} games, not {quote_with_type(count)}")
    return count


def make_compiled_games(
    rules: AnyRules, seat_count: int, game_count: int, seed: str
) -> CompiledGames:
    if rules.house:
        names = join_words(map(name_of, rules.house))
        raise InvalidRules(
            f"the compiled engine cannot run the house rule {names}; "
            'use env or gym_env, or give make_vec vectorization_mode="sync"'
        )
    try:
        from trashgolf.rl.compiled.games import CompiledGames  # noqa: PLC0415 - Numba is slow to load
    except ModuleNotFoundError as error:
        if error.name != "numba":
            raise
        raise missing_extra_error("a batch of games", "batch") from None
    return CompiledGames(rules, seat_count, game_count, seed)


def illegal_action_error(
    game_label: str, action_number: int, action_mask: NDArray[Any], encoding: int
) -> IllegalAction:
    try:
        action = encodings.action_from_number(action_number, encoding)
    except IllegalAction as error:
        return type(error)(f"{game_label}: {error.message}")
    legal_text = describe_legal_actions(
        encodings.actions(encoding)[n] for n in np.flatnonzero(action_mask)
    )
    return IllegalAction(f"{game_label}: cannot {action} (action {action_number}); {legal_text}")
