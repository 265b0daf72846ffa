"""Digests of each entrant's code. A worker, or a resumed run, with other code is refused."""

import glob
import os
import re
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from attrs import frozen

from trashgolf._util.wording import printable
from trashgolf.bots.agents import BotLike, agent_word, command_of, is_process, label
from trashgolf.bots.code_digest import code_digest
from trashgolf.bots.loading import LoadedBot, file_or_module_of, module_source, source_of
from trashgolf.bots.modules import file_digest, loaded_digest, root_of, top_level_name
from trashgolf.errors import ClusterError, wrong_release

Digests = dict[str, str | None]

_PACKAGE = Path(__file__).parents[1]
# Python and Node.js let a command omit these.
_OPTIONAL_SUFFIXES = ("", ".py", ".js", "/__main__.py", "/index.js")
_MAX_SCRIPT_BYTES = 1024 * 1024


@frozen
class Fingerprint:
    """Digests of one entrant: of the `bot` itself, of the built-in bots, and of its `files`.

    The files grow as it plays, since a bot may import a module only when it needs it.
    """

    bot: str
    built_in: str | None
    files: Digests


class WorkerInfo(NamedTuple):
    """Who played a batch. `modules` has, for each bot, the digest of each module that it used."""

    worker: str
    release: str
    modules: tuple[Digests, ...]


def worker_info(bots: Sequence[BotLike | LoadedBot]) -> WorkerInfo:
    return WorkerInfo(_worker_name(), release(), tuple(map(modules_of, bots)))


def this_process() -> str:
    return f"{socket.gethostname()}, process {os.getpid()}"


def release() -> str:
    """The version and a digest of the source, since unreleased changes keep the same version."""
    return f"{import_module('trashgolf').__version__} ({_source_digest(_PACKAGE)[:8]})"


class Fingerprints:
    """The fingerprints of one run's entrants on this machine."""

    def __init__(self, bots: Sequence[BotLike]) -> None:
        self._bots = bots
        self._modules: list[Digests] = [{} for _ in bots]
        self._initial: list[Fingerprint] = []

    def current(self) -> list[Fingerprint]:
        """Each entrant's fingerprint. The first call reads files, so make it before any game."""
        self._initial = self._initial or list(map(_fingerprint_at_start, self._bots))
        return [
            Fingerprint(initial.bot, initial.built_in, initial.files | modules)
            for initial, modules in zip(self._initial, self._modules, strict=True)
        ]

    def add_modules(self, used: Sequence[Digests]) -> None:
        for known, modules in zip(self._modules, used, strict=True):
            known |= modules | known

    def check_worker(self, info: WorkerInfo) -> None:
        """Compare with the files here. Where there is no such file, the workers must agree."""
        if info.release != release():
            raise wrong_release(info.worker, info.release, release())
        for bot, expected, used in zip(self._bots, self._modules, info.modules, strict=True):
            for name, digest in used.items():
                if name not in expected:
                    expected[name] = _local_file_and_digest(bot, name)[1] or digest
                if digest != expected[name]:
                    file = printable(_local_file_and_digest(bot, name)[0])
                    raise ClusterError(
                        f"the worker {info.worker} has another version of {file}; "
                        "give it the same file, and restart it if that does not help"
                    )

    def changes(self, names: Sequence[str], stored: Sequence[Fingerprint]) -> Iterator[str]:
        """How the entrants differ from those of an earlier run."""
        for bot, name, current, earlier in zip(
            self._bots, names, self.current(), stored, strict=True
        ):
            if current.bot != earlier.bot:
                yield f"{printable(name)} is another bot, or has been changed"
            for key, digest in earlier.files.items():
                file, current_digest = (
                    (key, current.files.get(key))
                    if is_process(bot)
                    else _local_file_and_digest(bot, key)
                )
                # A function's list has all of the program's modules, some of which may be gone.
                if current_digest != digest and (current_digest or isinstance(bot, str)):
                    yield f"{printable(name)} is another bot, or {printable(file)} has been changed"
            if current.built_in != earlier.built_in:
                yield "the built-in bots have been changed"


def _fingerprint_at_start(bot: BotLike) -> Fingerprint:
    if is_process(bot):
        program, *words = command_of(str(bot))
        files = {str(path): file_digest(str(path)) for path in _files_in_command(words)}
        files[os.path.basename(program)] = file_digest(program)
        return Fingerprint(_digest([os.path.basename(program), *words]), None, files)
    built_in = _source_digest(_PACKAGE / "bots")  # any Python bot may call them
    if file_or_module_of(bot):
        source = source_of(bot)
        return Fingerprint(_digest([label(bot), source.name if source else None]), built_in, {})
    is_built_in = isinstance(bot, str) or agent_word(bot) != "py"
    return Fingerprint(agent_word(bot) if is_built_in else code_digest(bot), built_in, {})


def _files_in_command(words: Sequence[str]) -> list[Path]:
    """The files in a command, even as in `-m bot` or `--data=x`, and the scripts that they name."""
    names = {name for word in words for name in (word, *re.split(r"[\s=]+", word)) if name}
    paths = (name + ending for name in sorted(names) for ending in _OPTIONAL_SUFFIXES)
    files = [Path(path) for path in paths if os.path.isfile(path)]
    for file in files:  # the list grows, as one script may name others
        if file.suffix and file.stat().st_size < _MAX_SCRIPT_BYTES:
            mentioned = set(re.findall(r"[\w-]+", file.read_text("utf-8", "replace")))
            siblings = sorted(file.parent.glob("*" + glob.escape(file.suffix)))
            files += [path for path in siblings if path.stem in mentioned and path not in files]
    return files


def _local_file_and_digest(bot: BotLike, name: str) -> tuple[str, str | None]:
    """What a module's name in a fingerprint stands for on this machine, and its digest if any."""
    if file_or_module_of(bot):
        source = source_of(bot)
        file = os.path.normpath(source.parent / name) if source else name
        return file, file_digest(file) if source else None
    if name in sys.modules:
        return name, loaded_digest(sys.modules[name])
    source = module_source(name)
    return name, file_digest(str(source)) if source else None


def modules_of(bot: BotLike | LoadedBot) -> Digests:
    """Module digests, keyed by relative path for a `py:` bot and by name for a function.

    A function may use any module that is not installed. An installed bot has its own package.
    """
    if isinstance(bot, str) or (callable(bot) and agent_word(bot) != "py"):
        return {}
    module_name = (
        bot.module.__name__ if isinstance(bot, LoadedBot) else str(getattr(bot, "__module__", ""))
    )
    package = (
        None
        if top_level_name(module_name) in {"__main__", "trashgolf"}
        else top_level_name(module_name)
    )
    loaded = [(n, m) for n, m in sys.modules.copy().items() if isinstance(m, ModuleType)]
    if not isinstance(bot, LoadedBot):
        return {
            n: loaded_digest(m) for n, m in loaded if top_level_name(n) == package or root_of(n)
        }
    modules = [*(m for n, m in loaded if top_level_name(n) == package), *bot.environment.modules()]
    files = {m: Path(file).resolve() for m in modules if (file := vars(m).get("__file__"))}
    folder = files.get(bot.module, Path()).parent
    return {Path(os.path.relpath(f, folder)).as_posix(): loaded_digest(m) for m, f in files.items()}


def _worker_name() -> str:
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):  # this is no Dask worker
            return str(distributed.get_worker().address)
    return f"on {this_process()}"


@cache
def _source_digest(folder: Path) -> str:
    files = sorted(p.as_posix() for p in folder.rglob("*") if p.suffix in {".py", ".npz"})
    return _digest([file_digest(file) for file in files])


def _digest(parts: Sequence[str | None]) -> str:
    return sha256(ascii(parts).encode()).hexdigest()
