"""The user's data folder, where games typed at the prompt are kept."""

import os
import time
from contextlib import suppress
from pathlib import Path

import trashgolf as tg
from trashgolf._util import data_folder, printable, tables_folder
from trashgolf_cli.paths import replays_in_folder


def new_path(game: str) -> str:
    """A new path in the data folder. No part of its name comes from the user's input."""
    data_folder().mkdir(parents=True, exist_ok=True)
    return str(
        data_folder() / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.jsonl"
    )


def latest_path(game: str | None, only_unfinished: bool) -> str:
    """The path of the saved game that changed last. `game`, such as "golf", narrows the search."""
    paths = replays_in_folder(str(data_folder())) if data_folder().is_dir() else []
    # The web server's tables are in a subfolder, and are left out.
    prompt_games = [path for path in paths if Path(path).parent != tables_folder()]
    files = filter(os.path.isfile, prompt_games)  # skips broken symlinks
    for path in sorted(files, key=lambda path: (os.stat(path).st_mtime_ns, path), reverse=True):
        with suppress(tg.ReplayError, OSError):
            saved = tg.read_game(path)
            is_finished = bool(saved.report)
            if game in {None, saved.game.game} and not (only_unfinished and is_finished):
                return path
    adjective = "unfinished" if only_unfinished else "earlier"
    description = f"{adjective} game of {game}" if game else f"{adjective} game"
    advice = (
        "--resume FILE takes one from elsewhere"
        if only_unfinished
        else "one played with -o is not kept there"
    )
    raise tg.InvalidArgument(
        f"there is no {description} in {printable(str(data_folder()))}; {advice}"
    )
