"""Release 1.0.0, taken from git, and its `expert` as a bot to measure against."""

import re
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from importlib import import_module
from io import BytesIO
from pathlib import Path

from attrs import evolve

COMMIT = "67bc7b4"
BOT = f"py:{__file__}:expert"
_folder = tempfile.TemporaryDirectory()


@cache
def release():
    """Its library, under another name so that both can be loaded."""
    command = ["git", "archive", "--prefix=first_trashgolf/", f"{COMMIT}:trashgolf"]
    packed = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=BytesIO(packed)) as files:
        files.extractall(_folder.name, filter="data")
    for path in Path(_folder.name).rglob("*.py"):
        # Only where it names the package, and not the format or the shuffle.
        path.write_text(re.sub(r"\btrashgolf(?=\.| import)", "first_trashgolf", path.read_text()))
    sys.path.append(_folder.name)
    return import_module("first_trashgolf")


@cache
def _its_rules(rules):
    return release().make_rules("golf", rules.to_dict())


def its_view(view):
    return evolve(view, rules=_its_rules(view.rules))


def expert(view, rng):
    return release().builtin_bot("expert")(its_view(view), rng)
