"""Loading a `py:FILE.py:NAME` or `py:MODULE:NAME` bot."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from trashgolf.bots.home import LIBRARIES, Home, home_in
from trashgolf.bots.seats import BotError, own_trace, raised
from trashgolf.errors import InvalidArgument
from trashgolf.interrupts import call_users_code, is_interrupt
from trashgolf.text import quote

_FILE_MODULE = "trashgolf_bot_"  # and its stem: a bot's file may be named like a real module


class LoadedBot(NamedTuple):
    function: Callable[..., Any]
    module: ModuleType
    home: Home


def place_of(bot: object) -> str | None:
    """The file or the module that a `py:` bot names."""
    if isinstance(bot, str) and bot.strip().lower().startswith("py:"):
        return bot.strip()[3:].rpartition(":")[0]
    return None


def file_of(bot: object) -> Path | None:
    place = place_of(bot)
    return Path(place).resolve() if place and place.lower().endswith(".py") else None


def load_bot(bot: str, on_worker: bool = False) -> LoadedBot:
    """A worker outlives edits, so there a module is loaded as a file is: afresh after an edit."""
    place, file, name = place_of(bot), file_of(bot), bot.strip().rpartition(":")[2]
    if not place or not name:
        raise InvalidArgument(f"write py:FILE.py:NAME or py:MODULE:NAME, not {quote(bot)}")
    if file and not file.is_file():
        raise InvalidArgument(f"there is no file {quote(place)} for the bot")
    if not file and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    folder = file.parent if file else _folder_of(place) if on_worker else None
    home = home_in(folder) if folder else Home(None)
    try:
        with home.entered():
            module = call_users_code(_run_file if file else importlib.import_module, file or place)
            function = call_users_code(getattr, module, name, None)
    except BaseException as error:
        if is_interrupt(error):
            raise
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise InvalidArgument(f"there is no module {quote(place)} for the bot") from None
        raise BotError(f"loading {quote(place)} {raised(error)}", trace=own_trace(error)) from error
    if not callable(function):
        raise InvalidArgument(f"{quote(place)} has no function or class {quote(name)}")
    return LoadedBot(function, module, home)


def source_file(bot: object, module: str) -> str | None:
    """The file that this bot would get for the module here. Nothing is run to find it."""
    file = file_of(bot)
    if file and module.startswith(_FILE_MODULE):
        return str(file) if module == _module_name(file) else None
    top, *parts = module.split(".")
    spec = (PathFinder.find_spec(top, [str(file.parent)]) if file else None) or _find(top)
    for part in parts:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    return spec.origin if spec else None


def _find(top: str) -> ModuleSpec | None:
    importlib.invalidate_caches()
    try:
        return importlib.util.find_spec(top) or PathFinder.find_spec(top, [os.getcwd()])
    except (ImportError, ValueError):
        return None


def _folder_of(module: str) -> Path | None:
    """Where a module that is not installed lies."""
    spec = _find(module.partition(".")[0])
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    if not place or not os.path.exists(place) or os.path.dirname(place) in LIBRARIES:
        return None
    return Path(place).parent.resolve()


def _module_name(file: Path) -> str:
    return _FILE_MODULE + file.stem.replace(".", "_")


def _run_file(path: Path) -> ModuleType:
    name = _module_name(path)
    if name not in sys.modules or sys.modules[name].__file__ != str(path):
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError(f"{path.name} is not Python source")
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
