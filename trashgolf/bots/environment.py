"""A `py:` bot's own environment: the folders that it imports from, and its working folder.

Python keeps one module of each name. So that two bots can each have their own `strategy.py`,
one bot's module is taken out of `sys.modules` while the other runs. Modules whose names do not
clash are left alone. A root is a folder that modules are imported from.

`loading` makes an environment for each bot, and a `PythonPlayer` enters it for each call.
"""

from __future__ import annotations

import importlib
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import ModuleType

from trashgolf.bots.modules import (
    import_root_of,
    importable_names,
    is_installed,
    loaded_digest,
    top_level_name,
)


class _ProcessState:
    """What all the environments in this process share."""

    current: BotEnvironment | None = None
    lock = threading.RLock()
    has_name_clashes = False  # if any module names clash, bots on threads must take turns
    # The modules that were taken out of `sys.modules`, by their root and top-level name.
    stashed_modules: dict[tuple[str, str], dict[str, ModuleType]] = {}  # noqa: RUF012 - shared
    root_by_module: dict[ModuleType, str] = {}  # noqa: RUF012 - only the bots' modules
    bot_roots: set[str] = set()  # noqa: RUF012 - on sys.path only for bots


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(_ProcessState, "lock", threading.RLock()))


class BotEnvironment:
    """One bot's roots and working folder."""

    def __init__(self, roots: Iterable[str]) -> None:
        self.roots: list[str] = []
        self._root_by_import_name: dict[str, str] = {}
        self._working_folder: str | None = None
        self._add_roots(roots)

    @contextmanager
    def activated(self) -> Iterator[None]:
        """Activate it, and remember the imports, roots and working folder that the bot adds."""
        needs_lock = _ProcessState.has_name_clashes or self._working_folder
        with _ProcessState.lock if needs_lock else nullcontext():
            self.activate()
            old_sys_path, old_folder = sys.path[:], os.getcwd()
            module_count = len(sys.modules)
            try:
                if self._working_folder:
                    os.chdir(self._working_folder)
                yield
            finally:
                with suppress(FileNotFoundError):  # it may have removed the folder that it was in
                    self._working_folder = None if os.getcwd() == old_folder else os.getcwd()
                if sys.path != old_sys_path:
                    _ProcessState.bot_roots.update(set(sys.path) - set(old_sys_path))
                    self._add_roots(
                        path for path in sys.path if sys.path.count(path) > old_sys_path.count(path)
                    )
                if len(sys.modules) > module_count:
                    remember_imports(list(sys.modules)[module_count:])
                os.chdir(old_folder)

    def activate(self) -> bool:
        """Make `import` give this environment's modules. Returns whether any names clashed."""
        if _ProcessState.current is self:
            return False
        with _ProcessState.lock:
            loaded_names = self._root_by_import_name.keys() & sys.modules.keys()
            clashing_names = [
                loaded_name
                for loaded_name in loaded_names
                if import_root_of(loaded_name) not in {None, self._root_by_import_name[loaded_name]}
            ]
            for name in clashing_names:
                root = str(import_root_of(name))
                _ProcessState.stashed_modules[root, name] = _pop_modules(name)
            for root, name in list(_ProcessState.stashed_modules):
                if self._root_by_import_name.get(name) == root and name not in sys.modules:
                    sys.modules.update(_ProcessState.stashed_modules.pop((root, name)))
            self._put_roots_first()
            _ProcessState.current = self
            _ProcessState.has_name_clashes |= bool(clashing_names)
        return bool(clashing_names)

    def modules(self) -> list[ModuleType]:
        """The modules that bots have imported from this environment's roots."""
        modules_and_roots = list(_ProcessState.root_by_module.items())
        return [module for module, root in modules_and_roots if root in self.roots]

    def forget_modules(self) -> None:
        self.activate()
        for module in self.modules():
            del _ProcessState.root_by_module[module]
            if sys.modules.get(module.__name__) is module:
                del sys.modules[module.__name__]
        importlib.invalidate_caches()

    def _put_roots_first(self) -> None:
        # Installed packages come before a bot's folder, so that a bot may be called torch.py.
        installed_paths = [path for path in sys.path if is_installed(path)]
        _ProcessState.bot_roots.update(root for root in self.roots if root not in sys.path)
        sys.path[:] = dict.fromkeys([*installed_paths, *self.roots, *sys.path])

    def _add_roots(self, roots: Iterable[str]) -> None:
        new_roots = [os.path.realpath(root) for root in roots if not is_installed(str(root))]
        if new_roots := [root for root in dict.fromkeys(new_roots) if root not in self.roots]:
            self.roots[:0] = new_roots
            for root in reversed(new_roots):
                self._root_by_import_name |= dict.fromkeys(importable_names(root), root)
            _ProcessState.current = None


class CallerEnvironment(BotEnvironment):
    """The environment of the calling program, and of the bots that it passes as functions."""

    def __init__(self) -> None:
        self._sys_path = [path for path in sys.path if path not in _ProcessState.bot_roots]
        super().__init__(self._sys_path)

    def _put_roots_first(self) -> None:
        """Bots' folders stay at the end of `sys.path`, for their threads and exit handlers."""
        sys.path[:] = dict.fromkeys([*self._sys_path, *sys.path])


def remember_imports(names: Iterable[str]) -> None:
    for name in names:
        if (root := import_root_of(name)) and isinstance(
            module := sys.modules.get(name), ModuleType
        ):
            loaded_digest(module)  # stores the file's digest now, so that a later edit shows
            _ProcessState.root_by_module[module] = root


def _pop_modules(top_name: str) -> dict[str, ModuleType]:
    if "__path__" not in vars(sys.modules[top_name]):  # not a package
        return {top_name: sys.modules.pop(top_name)}
    names = [name for name in sys.modules if top_level_name(name) == top_name]
    return {name: sys.modules.pop(name) for name in names}
