"""Making sure that a worker played the caller's code: the same trashgolf, and the same bots."""

from __future__ import annotations

import os
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from trashgolf.bots.agents import Bot
from trashgolf.bots.home import file_digest, loaded_digest
from trashgolf.bots.loading import LoadedBot, file_of, source_file
from trashgolf.errors import TrashgolfError
from trashgolf.text import printable


class WrongCode(TrashgolfError):
    code = "worker"


class Stamp(NamedTuple):
    """Who played a batch. `modules` has, for each bot, the digest of each module that it used."""

    worker: str
    release: str
    modules: tuple[dict[str, str | None], ...]


def stamp_of(bots: Sequence[Bot | LoadedBot]) -> Stamp:
    return Stamp(_worker_name(), release(), tuple(map(_modules_of, bots)))


def this_process() -> str:
    return f"{socket.gethostname()}, process {os.getpid()}"


def release() -> str:
    """The version, and a digest of the source, since work between versions keeps the number."""
    return f"{import_module('trashgolf').__version__} ({_source_digest()})"


def wrong_release(worker: str, theirs: str) -> WrongCode:
    return WrongCode(
        printable(f"the worker {worker} has trashgolf {theirs}, but this is {release()}; ")
        + "install the same release there, and restart it"
    )


class Inspector:
    """Holds stamps to the files here. Where there is no such file, the workers must agree."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self._bots = bots
        self._expected: list[dict[str, str | None]] = [{} for _ in bots]

    def check(self, stamp: Stamp) -> None:
        if stamp.release != release():
            raise wrong_release(stamp.worker, stamp.release)
        for bot, expected, used in zip(self._bots, self._expected, stamp.modules, strict=True):
            for name, digest in used.items():
                if name not in expected:
                    expected[name] = _digest_here(bot, name) or digest
                if digest != expected[name]:
                    file = source_file(bot, name) or name
                    raise WrongCode(
                        printable(f"the worker {stamp.worker} has another version of {file}; ")
                        + "give it the same file, and restart it if that does not help"
                    )


def _digest_here(bot: Bot, name: str) -> str | None:
    if name in sys.modules and not file_of(bot):
        return loaded_digest(sys.modules[name])
    return file_digest(source_file(bot, name))


def _modules_of(bot: Bot | LoadedBot) -> dict[str, str | None]:
    if isinstance(bot, str):
        return {}
    name = bot.module.__name__ if isinstance(bot, LoadedBot) else getattr(bot, "__module__", "")
    package = str(name).partition(".")[0]
    modules = {n: m for n, m in sys.modules.copy().items() if n.partition(".")[0] == package}
    if package in {"__main__", "trashgolf"}:  # the one is sent along, the other is the release
        modules = {}
    if isinstance(bot, LoadedBot):
        modules |= bot.home.modules
    return {name: loaded_digest(module) for name, module in modules.items() if module}


def _worker_name() -> str:
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):  # this is no Dask worker
            return str(distributed.get_worker().address)
    return f"on {this_process()}"


@cache
def _source_digest() -> str:
    package = Path(__file__).parents[1]
    files = sorted(p.as_posix() for p in package.rglob("*") if p.suffix in {".py", ".json"})
    return sha256(str([file_digest(file) for file in files]).encode()).hexdigest()[:8]
