"""Where loaded modules came from, and whether their files have changed since."""

import os
import site
import sys
import sysconfig
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

_LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
_OURS = ("trashgolf", "trashgolf_cli", "__main__", "__mp_main__")


@cache
def is_installed(folder: str) -> bool:
    return any(Path(folder).resolve().is_relative_to(Path(path).resolve()) for path in _LIBRARIES)


def top_of(name: str) -> str:
    return name.partition(".")[0]


def root_of(name: str) -> str | None:
    """The folder that a loaded module was imported from; None if it is installed, or ours."""
    top = top_of(name)
    module = getattr(sys.modules.get(top), "__dict__", {})
    place = next(iter(module.get("__path__") or ()), None) or module.get("__file__")
    root = _real(os.path.dirname(place)) if isinstance(place, str) and top not in _OURS else None
    return None if root is None or is_installed(root) else root


def names_in(folder: str) -> set[str]:
    """What `import` could find there."""
    names = os.listdir(folder) if os.path.isdir(folder) and not is_installed(folder) else ()
    return {name.removesuffix(".py") for name in names} - sys.stdlib_module_names


def file_digest(path: str | None) -> str | None:
    """The same whatever line ends a checkout gave the file; None if there is none."""
    if path is None or not os.path.isfile(path):
        return None
    return sha256(Path(path).read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def loaded_digest(module: ModuleType) -> str | None:
    """The digest of the module's file when it was first asked for, so that an edit shows."""
    noted = vars(vars(module).get("__spec__") or module)  # a reload makes a new spec
    if "trashgolf_digest" not in noted:
        noted["trashgolf_digest"] = file_digest(vars(module).get("__file__"))
    digest: str | None = noted["trashgolf_digest"]
    return digest


def is_edited(module: ModuleType) -> bool:
    return loaded_digest(module) != file_digest(vars(module).get("__file__"))


_real = cache(os.path.realpath)
