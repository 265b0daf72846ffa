"""Finding and checking the files that commands read and write."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob
from itertools import chain
from pathlib import Path
from typing import IO

import trashgolf as tg
from trashgolf._util import (
    Source,
    is_pipe_or_device,
    is_windows,
    locked_atomic_write,
    pluralize,
    printable,
)
from trashgolf_cli import failures, output
from trashgolf_cli.failures import Failure

STANDARD_STREAM = "-"
REPLAY_ENDINGS = (".jsonl", ".jsonl.gz", ".jsonl.txt")


def input_source(path: str) -> Source:
    """What the library should read for this argument: a path, or standard input for `-`."""
    return sys.stdin.buffer if path == STANDARD_STREAM else normalize_path(path)


def is_stream(path: str) -> bool:
    """Whether the path is `-`, a pipe or a device, which cannot be read again or replaced."""
    return path == STANDARD_STREAM or is_pipe_or_device(path)


def normalize_path(path: str) -> str:
    """Map names of standard output to `-`, and expand `~` on Windows, whose shells do not."""
    if path in {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}:
        return STANDARD_STREAM
    return os.path.expanduser(path) if is_windows() else path


def check_stdin_used_once(paths: Iterable[str | None]) -> None:
    if list(paths).count(STANDARD_STREAM) > 1:
        raise tg.InvalidArgument("standard input can be read only once, so only one file may be -")


def is_same_file(input_path: str, other_path: str) -> bool:
    """Whether both paths lead to one regular file. Standard input may be redirected from one."""
    try:
        input_stat = (
            os.fstat(sys.stdin.fileno())
            if input_path == STANDARD_STREAM
            else os.stat(normalize_path(input_path))
        )
        is_regular_file = stat.S_ISREG(input_stat.st_mode)
        return is_regular_file and os.path.samestat(input_stat, os.stat(other_path))
    except (OSError, ValueError):
        return False


def check_not_an_input(out_path: str | None, input_paths: Iterable[str]) -> None:
    """Refuse an output that would destroy an input, even with `--force`."""
    if (
        out_path
        and out_path != STANDARD_STREAM
        and any(is_same_file(path, out_path) for path in input_paths)
    ):
        raise tg.InvalidArgument(
            f"{printable(out_path)} is an input of this command too, and would be lost; "
            "name another output"
        )


def _expand_wildcards(path: str) -> list[str]:
    """Expand wildcards on Windows, whose shells leave that to the program."""
    path = normalize_path(path)
    if is_windows() and not os.path.exists(path):
        return sorted(glob(path)) or [path]
    return [path]


def replay_paths(paths: Iterable[str]) -> list[str]:
    """List the named files and the replays under each folder. Raise if a path is missing."""
    file_paths: list[str] = []
    for path in chain.from_iterable(map(_expand_wildcards, paths)):
        if os.path.isdir(path) and path != STANDARD_STREAM:
            file_paths += replays_in_folder(path)
        elif path == STANDARD_STREAM or os.path.exists(path):
            file_paths.append(path)
        else:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return file_paths


def replays_in_folder(folder: str) -> list[str]:
    def raise_error(error: OSError) -> None:
        raise error  # a folder that cannot be listed must not count as valid

    paths = (
        Path(parent, name)
        for parent, _, names in os.walk(folder, onerror=raise_error)
        for name in names
        if name.lower().endswith(REPLAY_ENDINGS)
    )
    return [str(path) for path in sorted(paths) if path.exists()]  # editors leave dangling links


def read_chosen_game(path: str, game_number: int | None) -> "tg.SavedGame":
    """Read the file's first game, or game number `game_number` from 1. The file may be a seat log.

    Warns if the game is unfinished, or if the file has more games and no `game_number` was given.
    """
    if game_number is not None and game_number < 1:
        raise tg.InvalidArgument(f"--index counts games from 1, so {game_number} is none")
    with failures.errors_located_in(path):
        saved_games = tg.read_games(input_source(path), seat_log=True)
    game_count = 0
    for game_count, saved_game in enumerate(saved_games, 1):  # noqa: B007 - used after the loop
        if game_count == (game_number or 1):
            break
    else:
        raise tg.InvalidArgument(
            f"{printable(path)} has {pluralize(game_count, 'game')}, not {game_number}"
        )
    if saved_game.report.error:
        raise Failure(saved_game.report.error, path=path)
    if game_number is None and (next_game := next(saved_games, None)):
        output.warn(
            f"{printable(path)} goes on at line {next_game.report.line}; this is its first game, "
            "and --index picks another"
        )
    if isinstance(saved_game, tg.SeatLog) and saved_game.is_cut:
        output.warn(f"{printable(path)} ends within a move's records, so that move is left out")
    elif not saved_game.report:  # a report is true only for a valid, finished game
        output.warn(f"{printable(path)}: the game is unfinished")
    return saved_game


def check_output_path(path: str, force: bool) -> None:
    """Refuse an output that exists, unless it is forced, or is a pipe or a device."""
    if is_stream(path):
        return
    if not path:
        raise tg.InvalidArgument("the output file's name is empty")
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, "it is a folder; name a file", path)
    if os.path.lexists(path) and not force:
        raise FileExistsError(errno.EEXIST, "the file exists; --force replaces it", path)
    if not Path(path).parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", path)


@contextmanager
def open_output(path: str, force: bool) -> Iterator[IO[bytes]]:
    """Open standard output, or a file that appears only once it is complete."""
    if path == STANDARD_STREAM:
        output.flush()
        yield sys.stdout.buffer
    else:
        check_output_path(path, force)
        with locked_atomic_write(path, overwrite=force) as file:
            yield file
