"""Makes a `Player` from a bot given as `greedy`, `py:...`, `exec:...` or a callable.

Code that plays games gets its players from `open_players`.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from random import Random
from typing import Protocol, TypeVar, cast

from trashgolf._util.conversion import to_builtin
from trashgolf._util.system import split_command
from trashgolf._util.wording import quote, suggest
from trashgolf.bots.builtin import BUILTIN_BY_NAME
from trashgolf.bots.environment import BotEnvironment, CallerEnvironment
from trashgolf.bots.loading import LoadedBot, load_bot, py_bot_target
from trashgolf.bots.players import Player, PythonPlayer, RandomPlayer
from trashgolf.bots.process import BOT_TIMEOUT, ProcessPlayer
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import View


class Bot(Protocol):
    """A bot written in Python: a function, or an object of a class, that chooses a move."""

    def __call__(self, view: View, rng: Random, /) -> str:
        """Return one of `view.legal`, as an `Action` or as its text."""


BotLike = str | Bot | type[Bot]

T = TypeVar("T")

_MAX_TIMEOUT = 86400  # seconds


def is_exec_bot(bot: BotLike) -> bool:
    return isinstance(bot, str) and bot.strip().lower().startswith("exec:")


def agent_kind(bot: BotLike) -> str:
    """The kind of bot, as a replay's header lists it: a built-in's name, `py` or `exec`."""
    if isinstance(bot, str):
        return bot.strip().partition(":")[0].lower()[:40] or "?"
    return _builtin_name(bot) or "py"


def _builtin_name(bot: object) -> str | None:
    return next((name for name, function in BUILTIN_BY_NAME.items() if function is bot), None)


def short_name(bot: BotLike) -> str:
    """A short name for a bot. It holds no folder or command line, since replays keep it."""
    if not isinstance(bot, str):
        try:
            return str(cast("type", bot).__name__).strip("<>")
        except Exception:  # its own __getattr__ may raise anything
            return type(bot).__name__
    return "exec" if is_exec_bot(bot) else bot.strip().rpartition(":")[2]


def checked_bots(bots: Iterable[T]) -> tuple[T, ...]:
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise InvalidArgument(f"bots must be a list with one bot for each seat, not {quote(bots)}")
    return tuple(to_builtin(bots))


@contextmanager
def open_players(
    bots: Sequence[BotLike | LoadedBot], timeout: float = BOT_TIMEOUT
) -> Iterator[list[Player]]:
    """Players for the bots. Their processes are always ended when the context exits."""
    timeout = to_builtin(timeout)
    if not isinstance(timeout, int | float) or not 0 < timeout <= _MAX_TIMEOUT:
        raise InvalidArgument(
            f"a bot's timeout must be above 0 and at most {_MAX_TIMEOUT} s, not {quote(timeout)}"
        )
    with ExitStack() as cleanup:
        caller_environment = None  # our imports, to be restored after any `py:` bot's
        if any(isinstance(bot, LoadedBot) or py_bot_target(bot) is not None for bot in bots):
            caller_environment = CallerEnvironment()
            cleanup.callback(caller_environment.activate)
        players = [_make_player(bot, timeout, caller_environment) for bot in bots]
        for player in players:
            cleanup.callback(player.close)
        yield players


def _make_player(
    bot: BotLike | LoadedBot, timeout: float, caller_environment: BotEnvironment | None
) -> Player:
    if py_bot_target(bot) is not None:
        bot = load_bot(str(bot))
    if isinstance(bot, LoadedBot):
        return PythonPlayer(bot.function, bot.environment.activated)
    bot = _builtin_name(bot) or bot
    if callable(bot):
        return PythonPlayer(
            bot, caller_environment.activated if caller_environment else nullcontext
        )
    if not isinstance(bot, str):
        raise InvalidArgument(f"a bot is a name or a callable, not {quote(bot)}")
    prefix, colon, _ = bot.strip().partition(":")
    prefix = prefix.lower()
    if colon and prefix == "exec":
        return ProcessPlayer(exec_bot_command(bot), timeout)
    if colon or prefix not in BUILTIN_BY_NAME:
        valid_forms = [*BUILTIN_BY_NAME, "py:FILE.py:NAME", "py:MODULE:NAME", "exec:COMMAND"]
        raise InvalidArgument(f"there is no bot {quote(bot)}; {suggest(bot, valid_forms)}")
    return RandomPlayer() if prefix == "random" else PythonPlayer(BUILTIN_BY_NAME[prefix])


def exec_bot_command(bot_spec: str) -> list[str]:
    """The words of an `exec:` bot, with the program's full path."""
    text = bot_spec.strip().partition(":")[2]
    try:
        words = split_command(text)
    except ValueError as error:
        raise InvalidArgument(f"cannot read the command {quote(text)}: {error}") from None
    if not words:
        raise InvalidArgument('exec: needs a command, as in "exec:node bot.js"')
    program = shutil.which(words[0])  # Windows finds npx.cmd only by its full name
    if program is None:
        if os.path.dirname(words[0]) and os.path.isfile(words[0]):
            raise InvalidArgument(f"{quote(words[0])} is not executable; chmod +x makes it so")
        raise InvalidArgument(
            f"{quote(words[0])} is no program that can be run; "
            'name one on the PATH or by its path, as in "exec:node bot.js" or exec:./bot'
        )
    return [os.path.abspath(program), *words[1:]]
