"""Where loaded modules came from, and whether their files have changed since.

`environment` and `loading` use it to reload edited bots, and `arena` to fingerprint their code.
"""

import os
import site
import sys
import sysconfig
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

_LIBRARY_FOLDERS = (
    sysconfig.get_path("stdlib"),
    site.getusersitepackages(),
    *site.getsitepackages(),
)
_NON_BOT_PACKAGES = ("trashgolf", "trashgolf_cli", "__main__", "__mp_main__")


@cache
def is_installed(folder: str) -> bool:
    """Whether the folder is in the standard library or in site-packages."""
    return any(
        Path(folder).resolve().is_relative_to(Path(path).resolve()) for path in _LIBRARY_FOLDERS
    )


def top_level_name(name: str) -> str:
    return name.partition(".")[0]


def import_root_of(name: str) -> str | None:
    """The folder that a loaded module was imported from; None if it is installed, or ours."""
    package = top_level_name(name)
    attributes = getattr(sys.modules.get(package), "__dict__", {})
    path = next(iter(attributes.get("__path__") or ()), None) or attributes.get("__file__")
    if not isinstance(path, str) or package in _NON_BOT_PACKAGES:
        return None
    root = _cached_realpath(os.path.dirname(path))
    return None if is_installed(root) else root


def importable_names(folder: str) -> set[str]:
    file_names = os.listdir(folder) if os.path.isdir(folder) and not is_installed(folder) else ()
    return {name.removesuffix(".py") for name in file_names} - sys.stdlib_module_names


def file_digest(path: str | None) -> str | None:
    """The file's SHA-256, with CRLF read as LF; None if there is no such file."""
    if path is None or not os.path.isfile(path):
        return None
    return sha256(Path(path).read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def loaded_digest(module: ModuleType) -> str | None:
    """The digest that the module's file had on the first call, which is kept to detect edits."""
    # It is kept on the spec, since a reload makes a new spec and so gets a new digest.
    attributes = vars(vars(module).get("__spec__") or module)
    if "trashgolf_digest" not in attributes:
        attributes["trashgolf_digest"] = file_digest(vars(module).get("__file__"))
    digest: str | None = attributes["trashgolf_digest"]
    return digest


def is_edited(module: ModuleType) -> bool:
    return loaded_digest(module) != file_digest(vars(module).get("__file__"))


_cached_realpath = cache(os.path.realpath)
