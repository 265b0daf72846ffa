"""`Table` and `play`, which run a game's bots until the game ends or a person must act."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Self, TypeVar

from trashgolf._util.conversion import to_builtin
from trashgolf._util.interrupts import handling_signals
from trashgolf._util.wording import join_words
from trashgolf.bots.agents import BotLike, agent_kind, checked_bots, open_players
from trashgolf.bots.players import Player
from trashgolf.bots.process import BOT_TIMEOUT
from trashgolf.core.seats import checked_seat
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import Game, new_game
from trashgolf.game.history import is_continuation
from trashgolf.replay.header import StackLike
from trashgolf.rules.resolve import RulesLike
from trashgolf.table import loop
from trashgolf.table.journal import Journal

T = TypeVar("T")


class Table:
    """Keeps a game's bots, their processes and its journal between people's moves.

    `bots` is as for `play`, with None for a person. With `auto`, people's forced actions play
    themselves. Close it, or use `with`, to end the bots' processes.

    >>> game = tg.new_game("golf")
    >>> with tg.Table(game, ["expert", None]) as table:
    ...     table.play_on()
    ...     game.apply("flip 1")
    ...     table.hand_over(1, "greedy")
    ...     table.play_on()
    >>> game.is_over
    True
    """

    def __init__(
        self,
        game: Game,
        bots: Iterable[BotLike | None],
        *,
        journal: Journal | None = None,
        auto: bool = False,
        bot_timeout: float = BOT_TIMEOUT,
    ) -> None:
        loop.check_playable(game)
        bots_by_seat = checked_bots(bots)
        if len(bots_by_seat) != len(game.players):
            seat_count = len(game.players)
            raise InvalidArgument(f"the game has {seat_count} seats; give a bot or None for each")
        if journal is not None and journal.game is not game:
            raise InvalidArgument(
                "the journal keeps another game, so this one would not be saved; "
                "give the table journal.game"
            )
        self._game, self._journal = game, journal
        self._play_forced, self._bot_timeout = auto, bot_timeout
        self._resources = ExitStack()
        self._players = self._open_players(bots_by_seat)
        self._events_at_last_update = game.events
        loop.tell_bots_their_seats(game, self._players)

    def play_on(self) -> None:
        """Play until the game ends or a person must act. Raises `BotError` if a bot fails."""
        with handling_signals():
            for _ in self.steps():
                pass

    def steps(self) -> Iterator[None]:
        """Play on, yielding at the start and after each action, with the journal up to date."""
        self._update_bots_and_journal(sync=True)
        yield
        for _ in loop.steps(self._game, self._players, self._play_forced):
            # There is no need to wait for the disk: after a crash, a bot can redo its move.
            self._update_bots_and_journal(sync=False)
            yield
        self._update_bots_and_journal(sync=self._game.is_over)

    def hand_over(self, seat: int, bot: BotLike | None) -> None:
        """Let a bot play this seat from now on, or with None a person."""
        seat = checked_seat(seat, len(self._players))
        (player,) = self._open_players([bot])
        if previous_player := self._players[seat]:
            previous_player.close()
        self._players[seat] = player
        if player:
            player.take_seat(self._game, seat)

    def close(self) -> None:
        """End the bots' processes. This does not close the journal."""
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _open_players(self, bots: Sequence[BotLike | None]) -> list[Player | None]:
        actual_bots = [bot for bot in bots if bot is not None]
        players = iter(self._resources.enter_context(open_players(actual_bots, self._bot_timeout)))
        return [None if bot is None else next(players) for bot in bots]

    def _update_bots_and_journal(self, sync: bool) -> None:
        previous_events = self._events_at_last_update
        self._events_at_last_update = self._game.events
        if not is_continuation(self._events_at_last_update, previous_events):
            # A move was undone, so tell the bots the game afresh.
            loop.tell_bots_their_seats(self._game, self._players)
        if self._journal:
            self._journal.write(sync=sync)


def play(
    game: str | Game,
    bots: Iterable[BotLike | None],
    *,
    seed: str | int | None = None,
    rules: RulesLike = None,
    names: Iterable[str] | None = None,
    stack: StackLike = None,
    meta: Mapping[str, str] | None = None,
    bot_timeout: float = BOT_TIMEOUT,
    auto: bool = False,
) -> Game:
    """Play a new game, or go on with a `Game`, and return it. Raises `BotError` if a bot fails.

    `bots` has one for each seat: a built-in bot's name, `py:...`, `exec:...`, a function
    `bot(view, rng)` or a class of such. Play ends with the game, or when a seat given as None
    must act; with `auto`, only when it has a real choice. `bot_timeout` is the seconds that an
    `exec:` bot has to answer. `names` are the players'; the other options are `new_game`'s.

    >>> game = tg.new_game("golf")
    >>> tg.play(game, ["expert", None]).player
    1
    """
    bots_by_seat = checked_bots(bots)
    new_game_options = {"seed": seed, "rules": rules, "names": names, "stack": stack, "meta": meta}
    if not isinstance(game, Game):
        players = len(bots_by_seat) if names is None else checked_names(names, len(bots_by_seat))
        agents = ["human" if bot is None else agent_kind(bot) for bot in bots_by_seat]
        game = new_game(
            game, players=players, seed=seed, rules=rules, stack=stack, agents=agents, meta=meta
        )
    elif given_options := [name for name, value in new_game_options.items() if value is not None]:
        raise InvalidArgument(
            f"a game that has been dealt cannot be changed; leave out {join_words(given_options)}"
        )
    with handling_signals(), Table(game, bots_by_seat, auto=auto, bot_timeout=bot_timeout) as table:
        loop.play_on(game, table._players, auto)
    return game


def checked_names(names: Iterable[T], bot_count: int) -> tuple[T, ...]:
    if isinstance(names, str) or len(name_tuple := tuple(to_builtin(names))) != bot_count:
        raise InvalidArgument(
            f"names must be a list with one name for each of the {bot_count} bots"
        )
    return name_tuple
