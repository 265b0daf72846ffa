"""From what a caller names (`greedy`, `py:...`, `exec:...` or a callable) to a player."""

from __future__ import annotations

import importlib
import importlib.util
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from trashgolf.bots.builtin import BUILTIN
from trashgolf.bots.process import ANSWER_SECONDS, ProcessPlayer
from trashgolf.bots.seats import BotError, Player, PythonPlayer, RandomPlayer, own_trace, raised
from trashgolf.errors import InvalidArgument
from trashgolf.text import quote, suggest

Bot = str | Callable[..., Any]

_MAX_TIMEOUT = 86400


def is_bot_name(text: str) -> bool:
    return text.lower() in BUILTIN or text.lower().startswith(("py:", "exec:"))


def is_process(bot: Bot) -> bool:
    return isinstance(bot, str) and bot.strip().lower().startswith("exec:")


def label(bot: Bot) -> str:
    """A short name for a bot. It holds no folder or command line, since replays keep it."""
    if not isinstance(bot, str):
        return str(getattr(bot, "__name__", type(bot).__name__)).strip("<>")
    return "exec" if is_process(bot) else bot.strip().rpartition(":")[2]


def bot_list(bots: Iterable[Bot]) -> tuple[Bot, ...]:
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise InvalidArgument(f"bots must be a list with one bot for each seat, not {quote(bots)}")
    return tuple(bots)


@contextmanager
def opened(bots: Iterable[Bot], timeout: float = ANSWER_SECONDS) -> Iterator[list[Player]]:
    """Players for the bots. Their processes are ended on the way out, whatever happens."""
    if not isinstance(timeout, int | float) or not 0 < timeout <= _MAX_TIMEOUT:
        raise InvalidArgument(
            f"a bot's timeout must be above 0 and at most {_MAX_TIMEOUT} s, not {quote(timeout)}"
        )
    with ExitStack() as cleanup:
        players = [_player(bot, timeout) for bot in bots]
        for player in players:
            cleanup.callback(player.close)
        yield players


def _player(bot: Bot, timeout: float) -> Player:
    bot = next((name for name, builtin in BUILTIN.items() if builtin is bot), bot)
    if callable(bot):
        return PythonPlayer(bot, "py")
    if not isinstance(bot, str):
        raise InvalidArgument(f"a bot is a name or a callable, not {quote(bot)}")
    word, colon, rest = bot.strip().partition(":")
    word = word.lower()
    if colon and word == "py":
        return PythonPlayer(_python_bot(rest), "py")
    if colon and word == "exec":
        return ProcessPlayer(_command(rest), timeout)
    if colon or word not in BUILTIN:
        kinds = [*BUILTIN, "py:FILE.py:NAME", "py:MODULE:NAME", "exec:COMMAND"]
        raise InvalidArgument(f"there is no bot {quote(bot)}; {suggest(bot, kinds)}")
    return RandomPlayer() if word == "random" else PythonPlayer(BUILTIN[word], word)


def _command(text: str) -> list[str]:
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise InvalidArgument(f"cannot read the command {quote(text)}: {error}") from None
    if not words:
        raise InvalidArgument('exec: needs a command, as in "exec:node bot.js"')
    if shutil.which(words[0]) is None:
        if os.path.dirname(words[0]) and os.path.isfile(words[0]):
            raise InvalidArgument(f"{quote(words[0])} is not executable; chmod +x makes it so")
        raise InvalidArgument(
            f"{quote(words[0])} is no program that can be run; "
            'name one on the PATH or by its path, as in "exec:node bot.js" or exec:./bot'
        )
    return words


def _python_bot(text: str) -> Callable[..., Any]:
    place, _, name = text.rpartition(":")
    if not place or not name:
        raise InvalidArgument(f"write py:FILE.py:NAME or py:MODULE:NAME, not {quote('py:' + text)}")
    is_file = place.lower().endswith(".py")
    if is_file and not Path(place).is_file():
        raise InvalidArgument(f"there is no file {quote(place)} for the bot")
    try:
        path = Path(place).resolve()
        module = _run_file(path, path.stat().st_mtime_ns) if is_file else _import(place)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise InvalidArgument(f"there is no module {quote(place)} for the bot") from None
        raise BotError(f"loading {quote(place)} {raised(error)}", trace=own_trace(error)) from error
    bot: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(bot):
        raise InvalidArgument(f"{quote(place)} has no function or class {quote(name)}")
    return bot


def _import(name: str) -> ModuleType:
    _look_in(Path.cwd())
    return importlib.import_module(name)


@cache
def _run_file(path: Path, _modified: int) -> ModuleType:
    _look_in(path.parent)
    name = f"trashgolf_bot_{path.stem}_{abs(hash(path))}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path.name} is not Python source")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _look_in(folder: Path) -> None:
    """Let a bot import its neighbours, as it could if Python ran it."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
