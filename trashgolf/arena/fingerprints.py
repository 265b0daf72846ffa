"""Digests of each entrant's code, used to refuse a worker or a resumed run whose code differs."""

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
from trashgolf.bots.agents import BotLike, agent_kind, exec_bot_command, is_exec_bot, short_name
from trashgolf.bots.code_digest import code_digest
from trashgolf.bots.loading import LoadedBot, find_bot_file, find_module_file, py_bot_target
from trashgolf.bots.modules import file_digest, import_root_of, loaded_digest, top_level_name
from trashgolf.errors import ClusterError, wrong_release_error

Digests = dict[str, str | None]  # by file key, which is a file's path or a module's name

_PACKAGE_FOLDER = Path(__file__).parents[1]
# Python and Node.js let a command omit these endings from a script's path.
_OPTIONAL_SUFFIXES = ("", ".py", ".js", "/__main__.py", "/index.js")
_MAX_SCRIPT_BYTES = 1024 * 1024


@frozen
class Fingerprint:
    """Digests of one entrant: of the `bot` itself, of the built-in bots, and of its `files`.

    `files` grows as it plays, since a bot may import a module only when it needs it. The field
    names are stored in `.run-info` files.
    """

    bot: str
    built_in: str | None
    files: Digests


class WorkerInfo(NamedTuple):
    """The worker that played a batch."""

    name: str
    release_id: str
    module_digests_by_bot: tuple[Digests, ...]


def worker_info(bots: Sequence[BotLike | LoadedBot]) -> WorkerInfo:
    return WorkerInfo(_worker_name(), release_id(), tuple(map(module_digests, bots)))


def process_name() -> str:
    return f"{socket.gethostname()}, process {os.getpid()}"


def release_id() -> str:
    """The version and a digest of the source, since unreleased changes keep the same version."""
    return f"{import_module('trashgolf').__version__} ({_source_digest(_PACKAGE_FOLDER)[:8]})"


class FingerprintTracker:
    """A tracker of one run's entrants' fingerprints on this machine."""

    def __init__(self, bots: Sequence[BotLike]) -> None:
        self._bots = bots
        self._module_digests_by_bot: list[Digests] = [{} for _ in bots]
        self._initial_fingerprints: list[Fingerprint] = []

    def current_fingerprints(self) -> list[Fingerprint]:
        """Each entrant's fingerprint. The first call reads files, so make it before any game."""
        if not self._initial_fingerprints:
            self._initial_fingerprints = list(map(_initial_fingerprint, self._bots))
        return [
            Fingerprint(initial.bot, initial.built_in, initial.files | digests)
            for initial, digests in zip(
                self._initial_fingerprints, self._module_digests_by_bot, strict=True
            )
        ]

    def add_module_digests(self, digests_by_bot: Sequence[Digests]) -> None:
        for known_digests, digests in zip(self._module_digests_by_bot, digests_by_bot, strict=True):
            for file_key, digest in digests.items():
                known_digests.setdefault(file_key, digest)  # a module's first digest is kept

    def check_worker(self, info: WorkerInfo) -> None:
        """Raise an error if a worker's code differs from the code on this machine.

        A file that is missing here must be the same on all the workers.
        """
        if info.release_id != release_id():
            raise wrong_release_error(info.name, info.release_id, release_id())
        for bot, expected, digests in zip(
            self._bots, self._module_digests_by_bot, info.module_digests_by_bot, strict=True
        ):
            for file_key, digest in digests.items():
                if file_key not in expected:
                    _, local_digest = _local_file_and_digest(bot, file_key)
                    expected[file_key] = local_digest or digest
                if digest != expected[file_key]:
                    file_path, _ = _local_file_and_digest(bot, file_key)
                    raise ClusterError(
                        f"the worker {info.name} has another version of {printable(file_path)}; "
                        "give it the same file, and restart it if that does not help"
                    )

    def change_messages(
        self, entrant_names: Sequence[str], earlier_fingerprints: Sequence[Fingerprint]
    ) -> Iterator[str]:
        """Yield a message for each way in which the entrants differ from an earlier run's."""
        for bot, entrant_name, current, earlier in zip(
            self._bots,
            entrant_names,
            self.current_fingerprints(),
            earlier_fingerprints,
            strict=True,
        ):
            name = printable(entrant_name)
            if current.bot != earlier.bot:
                yield f"{name} is another bot, or has been changed"
            for file_key, digest in earlier.files.items():
                file_path, current_digest = (
                    (file_key, current.files.get(file_key))
                    if is_exec_bot(bot)
                    else _local_file_and_digest(bot, file_key)
                )
                # For a bot passed as a function, the fingerprint lists every local module that was
                # loaded, so one that is now absent is not a change.
                if current_digest != digest and (current_digest or isinstance(bot, str)):
                    yield f"{name} is another bot, or {printable(file_path)} has been changed"
            if current.built_in != earlier.built_in:
                yield "the built-in bots have been changed"


def _initial_fingerprint(bot: BotLike) -> Fingerprint:
    if is_exec_bot(bot):
        program, *words = exec_bot_command(str(bot))
        file_digests = {str(path): file_digest(str(path)) for path in _files_in_command(words)}
        file_digests[os.path.basename(program)] = file_digest(program)
        return Fingerprint(_digest([os.path.basename(program), *words]), None, file_digests)
    built_in_digest = _source_digest(_PACKAGE_FOLDER / "bots")  # any Python bot may call them
    if py_bot_target(bot):  # a `py:` bot
        source_path = find_bot_file(bot)
        return Fingerprint(
            _digest([short_name(bot), source_path.name if source_path else None]),
            built_in_digest,
            {},
        )
    is_built_in = isinstance(bot, str) or agent_kind(bot) != "py"
    return Fingerprint(agent_kind(bot) if is_built_in else code_digest(bot), built_in_digest, {})


def _files_in_command(words: Sequence[str]) -> list[Path]:
    """The files that a command mentions, as in `-m bot`, and sibling scripts that those mention."""
    names = {name for word in words for name in (word, *re.split(r"[\s=]+", word)) if name}
    paths = (name + suffix for name in sorted(names) for suffix in _OPTIONAL_SUFFIXES)
    files = [Path(path) for path in paths if os.path.isfile(path)]
    for file_path in files:  # the list grows, as one script may name others
        if file_path.suffix and file_path.stat().st_size < _MAX_SCRIPT_BYTES:
            words_in_file = set(re.findall(r"[\w-]+", file_path.read_text("utf-8", "replace")))
            siblings = sorted(file_path.parent.glob("*" + glob.escape(file_path.suffix)))
            files += [path for path in siblings if path.stem in words_in_file and path not in files]
    return files


def _local_file_and_digest(bot: BotLike, file_key: str) -> tuple[str, str | None]:
    """The local file or module that a file key refers to, and its digest if any."""
    if py_bot_target(bot):
        source_path = find_bot_file(bot)
        file_path = os.path.normpath(source_path.parent / file_key) if source_path else file_key
        return file_path, file_digest(file_path) if source_path else None
    if file_key in sys.modules:
        return file_key, loaded_digest(sys.modules[file_key])
    source_path = find_module_file(file_key)
    return file_key, file_digest(str(source_path)) if source_path else None


def module_digests(bot: BotLike | LoadedBot) -> Digests:
    """Module digests, keyed by relative path for a `py:` bot and by name for a function.

    A function's digests cover its own package, and every loaded module that is not installed.
    """
    if isinstance(bot, str) or (callable(bot) and agent_kind(bot) != "py"):
        return {}
    module_name = (
        bot.module.__name__ if isinstance(bot, LoadedBot) else str(getattr(bot, "__module__", ""))
    )
    top_level = top_level_name(module_name)
    package_name = None if top_level in {"__main__", "trashgolf"} else top_level
    module_by_name = {
        name: module
        for name, module in sys.modules.copy().items()
        if isinstance(module, ModuleType)
    }
    if not isinstance(bot, LoadedBot):
        return {
            name: loaded_digest(module)
            for name, module in module_by_name.items()
            if top_level_name(name) == package_name or _is_local_module(name)
        }
    modules = [
        module for name, module in module_by_name.items() if top_level_name(name) == package_name
    ]
    modules += bot.environment.modules()
    path_by_module = {
        module: Path(file_path).resolve()
        for module in modules
        if (file_path := vars(module).get("__file__"))
    }
    folder = path_by_module.get(bot.module, Path()).parent
    return {
        Path(os.path.relpath(path, folder)).as_posix(): loaded_digest(module)
        for module, path in path_by_module.items()
    }


def _is_local_module(name: str) -> bool:
    """Whether the module is one of the user's own files, and not installed."""
    return bool(import_root_of(name))


def _worker_name() -> str:
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):  # this is no Dask worker
            return str(distributed.get_worker().address)
    return f"on {process_name()}"


@cache
def _source_digest(folder: Path) -> str:
    files = sorted(path.as_posix() for path in folder.rglob("*") if path.suffix in {".py", ".npz"})
    return _digest([file_digest(file_path) for file_path in files])


def _digest(parts: Sequence[str | None]) -> str:
    return sha256(ascii(parts).encode()).hexdigest()
