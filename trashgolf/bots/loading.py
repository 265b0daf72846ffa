"""Imports a `py:FILE.py:NAME` or `py:MODULE:NAME` bot, for `agents` and for `arena`.

Its target is the FILE or MODULE. A root is a folder to import from.
"""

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

from trashgolf._util.interrupts import call_user_code, is_interrupt
from trashgolf._util.wording import describe_exception, quote
from trashgolf.bots.environment import BotEnvironment, CallerEnvironment, remember_imports
from trashgolf.bots.modules import is_edited, is_installed
from trashgolf.bots.players import BotError, bot_traceback
from trashgolf.errors import InvalidArgument

_MODULE_PREFIX = "trashgolf_bot_"  # a bot's file may be named like a real module, or another bot
# The folders that each bot put on `sys.path`. They are kept, as its module runs only once.
_roots_by_bot: dict[tuple[str, ...], list[str]] = {}


class LoadedBot(NamedTuple):
    function: Callable[..., Any]
    module: ModuleType
    environment: BotEnvironment


def py_bot_target(bot: object) -> str | None:
    """The file or the module that a `py:` bot names."""
    if isinstance(bot, str) and bot.strip().lower().startswith("py:"):
        return bot.strip()[3:].rpartition(":")[0]
    return None


def py_bot_file(bot: object) -> Path | None:
    target = py_bot_target(bot)
    return Path(target).resolve() if target and target.lower().endswith(".py") else None


def load_bot(bot_spec: str, on_worker: bool = False) -> LoadedBot:
    """Import the bot, afresh if its modules have been edited.

    With `on_worker`, modules that this process imported by other means are checked for edits too.
    """
    target = py_bot_target(bot_spec)
    file_path = py_bot_file(bot_spec)
    function_name = bot_spec.strip().rpartition(":")[2]
    if not target or not function_name:
        raise InvalidArgument(f"write py:FILE.py:NAME or py:MODULE:NAME, not {quote(bot_spec)}")
    if file_path and not file_path.is_file():
        raise InvalidArgument(f"there is no file {quote(target)} for the bot")
    if on_worker:
        remember_imports(list(sys.modules))
    roots = [str(file_path.parent)] if file_path else [*CallerEnvironment().roots, os.getcwd()]
    environment = BotEnvironment([*_roots_by_bot.get((target, *roots), ()), *roots])
    if any(map(is_edited, environment.modules())):
        environment.forget_modules()
    try:
        module = _import_bot(environment, file_path, target)
        # If the bot added a folder to sys.path, it may have imported another bot's module.
        names_clashed = environment.activate()
        if names_clashed:
            environment.forget_modules()
            module = _import_bot(environment, file_path, target)
        _roots_by_bot[target, *roots] = environment.roots
        function = call_user_code(getattr, module, function_name, None)
    except BaseException as error:
        if is_interrupt(error):
            raise
        # Is the missing module the bot's own or its package, rather than one that it imports?
        if isinstance(error, ModuleNotFoundError) and f"{target}.".startswith(f"{error.name}."):
            raise InvalidArgument(f"there is no module {quote(target)} for the bot") from None
        raise BotError(
            f"loading {quote(target)} {describe_exception(error)}", trace=bot_traceback(error)
        ) from error
    if not callable(function):
        raise InvalidArgument(f"{quote(target)} has no function or class {quote(function_name)}")
    return LoadedBot(function, module, environment)


def find_bot_file(bot: object) -> Path | None:
    """The file that a `py:` bot would be loaded from here. Nothing is run to find it."""
    return py_bot_file(bot) or find_module_file(str(py_bot_target(bot)))


def find_module_file(name: str) -> Path | None:
    importlib.invalidate_caches()
    search_path = [*CallerEnvironment().roots, *filter(is_installed, sys.path), os.getcwd()]
    spec = None
    for part in name.split("."):
        spec = PathFinder.find_spec(part, search_path)
        search_path = list(spec.submodule_search_locations or ()) if spec else []
    return Path(spec.origin).resolve() if spec and spec.origin else None


def _import_bot(environment: BotEnvironment, file_path: Path | None, target: str) -> ModuleType:
    # With bytecode, Python would miss an edit made within the same second.
    previous_setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with environment.activated():
            if file_path:
                return call_user_code(_import_file, file_path)
            return call_user_code(importlib.import_module, target)
    finally:
        sys.dont_write_bytecode = previous_setting


def _import_file(path: Path) -> ModuleType:
    name = _MODULE_PREFIX + sha256(os.fsencode(path)).hexdigest()[:8]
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
