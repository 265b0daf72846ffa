"""`batch`: many games stepped at once, with arrays in and arrays out."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trashgolf._util.values import to_builtin
from trashgolf._util.wording import join_words, quote_with_type
from trashgolf.core.actions import legal_in_words
from trashgolf.errors import IllegalAction, InvalidArgument, InvalidRules, NoReplay, missing_extra
from trashgolf.game.game import Game
from trashgolf.replay.header import MAX_SEED, check_text, make_header
from trashgolf.rl import encoding as encodings
from trashgolf.rl import episode
from trashgolf.rl.encoding import Observation
from trashgolf.rules.house.registry import name_of
from trashgolf.rules.options import AnyRules
from trashgolf.rules.resolve import RulesLike

if TYPE_CHECKING:
    from trashgolf.rl.compiled.games import Games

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


class OwnsItsArrays:
    """Gives each copy or unpickled object its own writable arrays.

    Compiled code writes to the arrays without checks, so they must not be shared or read-only.
    """

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(deepcopy(state))


class Batch(OwnsItsArrays):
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
        self._game_name, self.rules, self.seed = header.game, header.rules, header.seed
        check_text("the seed", self.seed, 1, MAX_SEED - 20)  # with room for "/i/k"
        seats = len(header.players)
        self.encoding = encodings.choose_encoding(self.rules, encoding)
        self._actions = encodings.actions(self.encoding)
        self._observation_size = encodings.observation_size(seats, self.rules, self.encoding)
        self._games = new_games(self.rules, seats, checked_game_count(games), self.seed)
        self._history = _MoveHistory(len(self)) if record else None
        self.rewards, self.done = self._games.zero_results()

    def __len__(self) -> int:
        return len(self._games.records)

    @property
    def player(self) -> NDArray[np.int64]:
        """The seat to act in each game, with the shape (games,)."""
        return self._games.movers()

    @property
    def mask(self) -> NDArray[np.int8]:
        """1 for each legal action and 0 for the others, with the shape (games, actions)."""
        return self._games.masks(len(self._actions))

    def observe(self) -> Observation:
        """Return what `rl.observe` gives for each mover's view, with a row for each game."""
        rows = self._games.observations(self.player, self._observation_size)
        return {"observation": rows, "action_mask": self.mask}

    def random_actions(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """Return a legal action for each game, picked uniformly."""
        if not isinstance(rng, np.random.Generator):
            raise InvalidArgument(
                f"rng is made by numpy.random.default_rng(), not {quote_with_type(rng)}"
            )
        return self._games.random_actions(rng)

    def step(self, actions: ArrayLike) -> None:
        """Act in each game, even where that is forced, or raise `IllegalAction` and change none."""
        numbers = encodings.action_numbers(actions, len(self))
        if isinstance(result := self._games.step(numbers), int):
            raise illegal_action_error(
                f"game {result}", numbers[result], self.mask[result], self.encoding
            )
        self.rewards, self.done = result
        if self._history:
            self._history.add(numbers, self.done)

    def game(self, number: int, *, finished: bool = False) -> Game:
        """Return the current game at that index, or with `finished` the last one to end there."""
        if not self._history:
            raise NoReplay("this batch keeps no moves; make it with record=True")
        if type(number := to_builtin(number)) is not int or not 0 <= number < len(self):
            raise InvalidArgument(
                f"the games are 0 to {len(self) - 1}, not {quote_with_type(number)}"
            )
        moves = self._history.finished.get(number) if finished else self._history.current(number)
        if moves is None:
            raise InvalidArgument(f"game {number} has not ended yet")
        seed = self._games.seed_of(number, games_ago=bool(finished))
        game = episode.deal(self._game_name, self._games.seats, self.rules, seed, None)
        for move in moves:
            game.apply(self._actions[move])
        return game


class _MoveHistory:
    """The action numbers of each current game, and of the last game that finished at its index."""

    def __init__(self, games: int) -> None:
        self.finished: dict[int, bytes] = {}
        self._rows, self._lengths = np.zeros((games, 64), np.uint8), np.zeros(games, np.int64)

    def current(self, number: int) -> bytes:
        return self._rows[number, : self._lengths[number]].tobytes()

    def add(self, actions: NDArray[Any], done: NDArray[Any]) -> None:
        if self._lengths.max() == self._rows.shape[1]:
            self._rows = np.hstack([self._rows, self._rows])
        self._rows[np.arange(len(actions)), self._lengths] = actions
        self._lengths += 1
        self.finished |= {n: self.current(n) for n in np.flatnonzero(done).tolist()}
        self._lengths[done] = 0


def checked_game_count(games: object) -> int:
    if type(games := to_builtin(games)) is not int or not 1 <= games <= MAX_GAMES:
        raise InvalidArgument(f"a batch has 1 to {MAX_GAMES:,} games, not {quote_with_type(games)}")
    return games


def new_games(rules: AnyRules, seats: int, games: int, seed: str) -> Games:
    if rules.house:
        names = join_words(map(name_of, rules.house))
        raise InvalidRules(
            f"the compiled engine cannot run the house rule {names}; "
            'use env or gym_env, or give make_vec vectorization_mode="sync"'
        )
    try:
        from trashgolf.rl.compiled.games import Games  # noqa: PLC0415 - Numba is slow to load
    except ModuleNotFoundError as error:
        if error.name != "numba":
            raise
        raise missing_extra("a batch of games", "batch") from None
    return Games(rules, seats, games, seed)


def illegal_action_error(
    location: str, number: int, mask: NDArray[Any], encoding: int
) -> IllegalAction:
    try:
        action = encodings.action_from_number(number, encoding)
    except IllegalAction as error:
        return type(error)(f"{location}: {error.message}")
    legal = legal_in_words(encodings.actions(encoding)[n] for n in np.flatnonzero(mask))
    return IllegalAction(f"{location}: cannot {action} (action {number}); {legal}")
