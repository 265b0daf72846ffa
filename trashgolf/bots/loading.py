"""Loading a `py:FILE.py:NAME` or `py:MODULE:NAME` bot."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from hashlib import sha256
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from trashgolf._util.interrupts import call_users_code, is_interrupt
from trashgolf._util.wording import quote, raised
from trashgolf.bots.environment import BotEnvironment, CallerEnvironment, note_as_imported
from trashgolf.bots.modules import is_edited, is_installed
from trashgolf.bots.players import BotError, bot_trace
from trashgolf.errors import InvalidArgument

_FILE_MODULE = "trashgolf_bot_"  # a bot's file may be named like a real module, or another bot
_inserted_roots: dict[tuple[str, ...], list[str]] = {}  # a module adds them only when first run


class LoadedBot(NamedTuple):
    function: Callable[..., Any]
    module: ModuleType
    environment: BotEnvironment


def place_of(bot: object) -> str | None:
    """The file or the module that a `py:` bot names."""
    if isinstance(bot, str) and bot.strip().lower().startswith("py:"):
        return bot.strip()[3:].rpartition(":")[0]
    return None


def file_of(bot: object) -> Path | None:
    place = place_of(bot)
    return Path(place).resolve() if place and place.lower().endswith(".py") else None


def load_bot(bot: str, on_worker: bool = False) -> LoadedBot:
    """A bot whose modules have been edited is loaded afresh. On a worker, check all its imports."""
    place, file, name = place_of(bot), file_of(bot), bot.strip().rpartition(":")[2]
    if not place or not name:
        raise InvalidArgument(f"write py:FILE.py:NAME or py:MODULE:NAME, not {quote(bot)}")
    if file and not file.is_file():
        raise InvalidArgument(f"there is no file {quote(place)} for the bot")
    if on_worker:
        note_as_imported(list(sys.modules))
    roots = [str(file.parent)] if file else [*CallerEnvironment().roots, os.getcwd()]
    environment = BotEnvironment([*_inserted_roots.get((place, *roots), ()), *roots])
    if any(map(is_edited, environment.modules())):
        environment.forget_modules()
    try:
        module = _imported(environment, file, place)
        if (
            environment.activate()
        ):  # it added a folder to sys.path, and may have got another's module
            environment.forget_modules()
            module = _imported(environment, file, place)
        _inserted_roots[place, *roots] = environment.roots
        function = call_users_code(getattr, module, name, None)
    except BaseException as error:
        if is_interrupt(error):
            raise
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise InvalidArgument(f"there is no module {quote(place)} for the bot") from None
        raise BotError(f"loading {quote(place)} {raised(error)}", trace=bot_trace(error)) from error
    if not callable(function):
        raise InvalidArgument(f"{quote(place)} has no function or class {quote(name)}")
    return LoadedBot(function, module, environment)


def source_of(bot: object) -> Path | None:
    """The file that a `py:` bot would be loaded from here. Nothing is run to find it."""
    return file_of(bot) or module_source(str(place_of(bot)))


def module_source(name: str) -> Path | None:
    importlib.invalidate_caches()
    places, spec = [*CallerEnvironment().roots, *filter(is_installed, sys.path), os.getcwd()], None
    for part in name.split("."):
        spec = PathFinder.find_spec(part, places)
        places = list(spec.submodule_search_locations or ()) if spec else []
    return Path(spec.origin).resolve() if spec and spec.origin else None


def _imported(environment: BotEnvironment, file: Path | None, place: str) -> ModuleType:
    skips_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:  # with bytecode, Python would miss an edit made within the same second
        with environment.entered():
            return call_users_code(_run_file if file else importlib.import_module, file or place)
    finally:
        sys.dont_write_bytecode = skips_bytecode


def _run_file(path: Path) -> ModuleType:
    name = _FILE_MODULE + sha256(os.fsencode(path)).hexdigest()[:8]
    if name not in sys.modules:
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
