"""The user's data folder, where games typed at the prompt are kept."""

import os
import time
from pathlib import Path

from platformdirs import user_data_path

import trashgolf as tg
from trashgolf._util import (
    printable,
)
from trashgolf_cli.paths import replays_below


def folder() -> Path:
    return Path(os.environ.get("TRASHGOLF_DATA") or user_data_path("trashgolf", appauthor=False))


def new_path(game: str) -> str:
    """A fresh name, with no part that a user chose."""
    folder().mkdir(parents=True, exist_ok=True)
    return str(folder() / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.jsonl")


def latest_unfinished() -> str:
    paths = replays_below(str(folder())) if folder().is_dir() else []
    for path in sorted(paths, key=lambda path: (os.stat(path).st_mtime_ns, path), reverse=True):
        if [report.status for report in tg.validate(path)] == ["unfinished"]:
            return path
    raise tg.InvalidArgument(
        f"there is no unfinished game in {printable(str(folder()))}; "
        "--resume FILE takes one from elsewhere"
    )
