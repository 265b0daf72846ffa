"""From what a caller names (`greedy`, `py:...`, `exec:...` or a callable) to a player."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from trashgolf.bots.builtin import BUILTIN
from trashgolf.bots.loading import LoadedBot, load_bot
from trashgolf.bots.process import ANSWER_SECONDS, ProcessPlayer
from trashgolf.bots.seats import Player, PythonPlayer, RandomPlayer
from trashgolf.errors import InvalidArgument
from trashgolf.system import split_command
from trashgolf.text import quote, suggest
from trashgolf.values import plain

Bot = str | Callable[..., Any]

_MAX_TIMEOUT = 86400


def is_bot_name(text: str) -> bool:
    return text.lower() in BUILTIN or text.lower().startswith(("py:", "exec:"))


def is_process(bot: Bot) -> bool:
    return isinstance(bot, str) and bot.strip().lower().startswith("exec:")


def label(bot: Bot) -> str:
    """A short name for a bot. It holds no folder or command line, since replays keep it."""
    if not isinstance(bot, str):
        try:
            return str(bot.__name__).strip("<>")
        except Exception:  # its own __getattr__ may raise anything
            return type(bot).__name__
    return "exec" if is_process(bot) else bot.strip().rpartition(":")[2]


def bot_list(bots: Iterable[Bot]) -> tuple[Bot, ...]:
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise InvalidArgument(f"bots must be a list with one bot for each seat, not {quote(bots)}")
    return tuple(plain(bots))


@contextmanager
def opened(
    bots: Iterable[Bot | LoadedBot], timeout: float = ANSWER_SECONDS
) -> Iterator[list[Player]]:
    """Players for the bots. Their processes are ended on the way out, whatever happens."""
    timeout = plain(timeout)
    if not isinstance(timeout, int | float) or not 0 < timeout <= _MAX_TIMEOUT:
        raise InvalidArgument(
            f"a bot's timeout must be above 0 and at most {_MAX_TIMEOUT} s, not {quote(timeout)}"
        )
    with ExitStack() as cleanup:
        players = [_player(bot, timeout) for bot in bots]
        for player in players:
            cleanup.callback(player.close)
        yield players


def _player(bot: Bot | LoadedBot, timeout: float) -> Player:
    if isinstance(bot, LoadedBot):
        return PythonPlayer(bot.function, "py", bot.home.entered)
    bot = next((name for name, builtin in BUILTIN.items() if builtin is bot), bot)
    if callable(bot):
        return PythonPlayer(bot, "py")
    if not isinstance(bot, str):
        raise InvalidArgument(f"a bot is a name or a callable, not {quote(bot)}")
    word, colon, rest = bot.strip().partition(":")
    word = word.lower()
    if colon and word == "py":
        return _player(load_bot(bot), timeout)
    if colon and word == "exec":
        return ProcessPlayer(_command(rest), timeout)
    if colon or word not in BUILTIN:
        kinds = [*BUILTIN, "py:FILE.py:NAME", "py:MODULE:NAME", "exec:COMMAND"]
        raise InvalidArgument(f"there is no bot {quote(bot)}; {suggest(bot, kinds)}")
    return RandomPlayer() if word == "random" else PythonPlayer(BUILTIN[word], word)


def _command(text: str) -> list[str]:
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
