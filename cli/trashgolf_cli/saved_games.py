"""The user's data folder, where games typed at the prompt are kept."""

import os
import time
from contextlib import suppress
from pathlib import Path

import trashgolf as tg
from trashgolf._util import data_folder, printable, server_tables_folder
from trashgolf_cli.paths import replays_in_folder


def new_path(game_name: str) -> str:
    """A new path in the data folder. No part of its name comes from the user's input."""
    data_folder().mkdir(parents=True, exist_ok=True)
    return str(
        data_folder() / f"{game_name}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.jsonl"
    )


def latest_path(game_name: str | None, only_unfinished: bool) -> str:
    """The path of the most recently changed saved game that passes both filters."""
    paths = replays_in_folder(str(data_folder())) if data_folder().is_dir() else []
    # The web server's tables are in a subfolder, and are left out.
    prompt_paths = [path for path in paths if Path(path).parent != server_tables_folder()]
    file_paths = filter(os.path.isfile, prompt_paths)  # skips broken symlinks
    oldest_first = sorted(file_paths, key=lambda path: (os.stat(path).st_mtime_ns, path))
    for path in reversed(oldest_first):
        with suppress(tg.ReplayError, OSError):
            saved_game = tg.read_game(path)
            is_finished = bool(saved_game.report)
            if game_name in {None, saved_game.game.game} and not (only_unfinished and is_finished):
                return path
    adjective = "unfinished" if only_unfinished else "earlier"
    description = f"{adjective} game of {game_name}" if game_name else f"{adjective} game"
    advice = (
        "--resume FILE takes one from elsewhere"
        if only_unfinished
        else "one played with -o is not kept there"
    )
    raise tg.InvalidArgument(
        f"there is no {description} in {printable(str(data_folder()))}; {advice}"
    )
