"""A `py:` bot's own surroundings: the modules in its folder, and its working folder.

Python keeps one module of each name. So that two bots can each have their own `strategy.py`,
a bot's modules are in `sys.modules` only while it runs.
"""

from __future__ import annotations

import importlib
import os
import pkgutil
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from types import ModuleType

# What is installed comes before a bot's neighbours, so that a bot may be called torch.py.
LIBRARIES = {sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()}
_OURS = ("trashgolf", "trashgolf_cli", "__main__")
_ONE_BOT_AT_A_TIME = threading.RLock()


class Home:
    """With no folder, the bot's modules are the program's, and only its working folder is kept."""

    def __init__(self, folder: Path | None) -> None:
        self.modules: dict[str, ModuleType] = {}
        self._roots = [str(folder)] if folder else []
        self._neighbours = {found.name for found in pkgutil.iter_modules(self._roots)}
        self._namesakes: list[str] = []  # the program's modules that a neighbour takes the place of
        self._others: set[str] = set()  # the program's modules when last looked at
        self._working_folder: str | None = None

    def is_edited(self) -> bool:
        return any(loaded_digest(m) != file_digest(_file_of(m)) for m in self.modules.values())

    @contextmanager
    def entered(self) -> Iterator[None]:
        with _ONE_BOT_AT_A_TIME:
            outside = os.getcwd()
            try:
                if self._working_folder:
                    os.chdir(self._working_folder)
                if self._roots:
                    yield from self._with_own_modules()
                else:
                    yield
            finally:
                if (inside := os.getcwd()) != outside:
                    os.chdir(outside)
                self._working_folder = None if inside == outside else inside

    def _with_own_modules(self) -> Iterator[None]:
        loaded, path, skips_bytecode = sys.modules, sys.path[:], sys.dont_write_bytecode
        if len(loaded) != len(self._others):
            self._others = set(loaded)
            self._namesakes = list(filter(self._is_namesake, self._others))
        hidden = {n: loaded.pop(n) for n in (*self._namesakes, *self.modules) if n in loaded}
        loaded.update(self.modules)
        count = len(loaded)
        sys.path[:0] = [*filter(LIBRARIES.__contains__, path), *self._roots]
        sys.dont_write_bytecode = True  # Python misses an edit made within the same second
        try:
            yield
        finally:
            self._roots += [p for p in sys.path if p not in path and p not in self._roots]
            if len(loaded) != count:
                self._adopt(set(loaded) - self._others.difference(hidden))
            for name in self.modules:
                loaded.pop(name, None)
            loaded.update(hidden)
            sys.path[:], sys.dont_write_bytecode = path, skips_bytecode

    def _adopt(self, names: set[str]) -> None:
        roots = {os.path.realpath(root) for root in self._roots}
        own = {name for name in names if root_of(name) in roots and _top(name) not in _OURS}
        self.modules |= {name: sys.modules[name] for name in own}
        for module in self.modules.values():
            loaded_digest(module)

    def _is_namesake(self, name: str) -> bool:
        top = _top(name)
        if top not in self._neighbours or top in _OURS or top in sys.stdlib_module_names:
            return False
        return root_of(name) not in {os.path.realpath(p) for p in (*LIBRARIES, *self._roots)}


_homes: dict[Path, Home] = {}


def home_in(folder: Path) -> Home:
    """The home that this folder's bots share; a fresh one once any of its modules is edited."""
    with _ONE_BOT_AT_A_TIME:
        if folder not in _homes or _homes[folder].is_edited():
            importlib.invalidate_caches()
            _homes[folder] = Home(folder)
        return _homes[folder]


def root_of(name: str) -> str | None:
    """The folder from which a loaded module's top package was imported."""
    top = getattr(sys.modules.get(_top(name)), "__dict__", {})
    place = next(iter(top.get("__path__") or ()), None) or top.get("__file__")
    return os.path.realpath(os.path.dirname(place)) if place else None


def file_digest(path: str | None) -> str | None:
    """The same whatever line ends a checkout gave the file; None if there is none."""
    if path is None or not os.path.isfile(path):
        return None
    return sha256(Path(path).read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def loaded_digest(module: ModuleType) -> str | None:
    """The digest of the module's file when it was first asked for, so that an edit shows."""
    noted = vars(vars(module).get("__spec__") or module)  # a reload makes a new spec
    if "trashgolf_digest" not in noted:
        noted["trashgolf_digest"] = file_digest(_file_of(module))
    digest: str | None = noted["trashgolf_digest"]
    return digest


def _file_of(module: ModuleType) -> str | None:
    return vars(module).get("__file__")


def _top(name: str) -> str:
    return name.partition(".")[0]
