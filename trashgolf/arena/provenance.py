"""Making sure that a worker played the caller's code: the same trashgolf, and the same bots."""

import os
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from trashgolf._util.cluster import ClusterError, wrong_release
from trashgolf._util.wording import printable
from trashgolf.bots.agents import Bot
from trashgolf.bots.loading import LoadedBot, place_of, source_of
from trashgolf.bots.modules import file_digest, loaded_digest, root_of, top_of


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


class Inspector:
    """Holds stamps to the files here. Where there is no such file, the workers must agree."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self._bots = bots
        self._expected: list[dict[str, str | None]] = [{} for _ in bots]

    def check(self, stamp: Stamp) -> None:
        if stamp.release != release():
            raise wrong_release(stamp.worker, stamp.release, release())
        for bot, expected, used in zip(self._bots, self._expected, stamp.modules, strict=True):
            for name, digest in used.items():
                if name not in expected:
                    expected[name] = _here(bot, name)[1] or digest
                if digest != expected[name]:
                    file = printable(_here(bot, name)[0])
                    raise ClusterError(
                        f"the worker {stamp.worker} has another version of {file}; "
                        "give it the same file, and restart it if that does not help"
                    )


def _here(bot: Bot, name: str) -> tuple[str, str | None]:
    """What a stamp's name stands for on this machine, and its digest if it is here."""
    if not place_of(bot):
        return name, loaded_digest(sys.modules[name]) if name in sys.modules else None
    source = source_of(bot)
    file = os.path.normpath(source.parent / name) if source else name
    return file, file_digest(file) if source else None


def _modules_of(bot: Bot | LoadedBot) -> dict[str, str | None]:
    """A `py:` bot's go by their paths from its file, and a function's by their names.

    A function may use any module that is not installed. An installed bot has its own package.
    """
    if isinstance(bot, str):
        return {}
    own = bot.module.__name__ if isinstance(bot, LoadedBot) else str(getattr(bot, "__module__", ""))
    package = None if top_of(own) in {"__main__", "trashgolf"} else top_of(own)
    loaded = [(n, m) for n, m in sys.modules.copy().items() if isinstance(m, ModuleType)]
    if not isinstance(bot, LoadedBot):
        return {n: loaded_digest(m) for n, m in loaded if top_of(n) == package or root_of(n)}
    modules = [*(m for n, m in loaded if top_of(n) == package), *bot.home.modules()]
    files = {m: Path(file).resolve() for m in modules if (file := vars(m).get("__file__"))}
    folder = files.get(bot.module, Path()).parent
    return {Path(os.path.relpath(f, folder)).as_posix(): loaded_digest(m) for m, f in files.items()}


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
