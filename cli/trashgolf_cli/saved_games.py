"""The user's data folder, where games typed at the prompt are kept."""

import os
import time
from contextlib import suppress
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


def latest(game: str | None, unfinished: bool) -> str:
    """The file last played in, of that game if one is named."""
    paths = replays_below(str(folder())) if folder().is_dir() else []
    files = filter(os.path.isfile, paths)  # a link may lead nowhere
    for path in sorted(files, key=lambda path: (os.stat(path).st_mtime_ns, path), reverse=True):
        with suppress(tg.ReplayError, OSError):
            saved = tg.read_game(path)
            if game in {None, saved.game.game} and not (unfinished and saved.report):
                return path
    what = f"{'unfinished' if unfinished else 'earlier'} game{f' of {game}' if game else ''}"
    then = (
        "--resume FILE takes one from elsewhere"
        if unfinished
        else "one played with -o is not kept there"
    )
    raise tg.InvalidArgument(f"there is no {what} in {printable(str(folder()))}; {then}")
