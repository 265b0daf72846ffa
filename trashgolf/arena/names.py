"""Default names for entrants, made from each bot's short name, such as `greedy`."""

import inspect
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from trashgolf._util.system import split_command
from trashgolf._util.wording import printable
from trashgolf.bots.agents import BotLike, is_exec_bot, short_name
from trashgolf.bots.loading import py_bot_file, py_bot_target
from trashgolf.table.table import checked_names

Names = Iterable[str | None] | None
_PathParts = tuple[str, ...]

_MAX_SHORT_NAME_LENGTH = 36  # leaves room for a suffix such as -2 within the limit on names


def requested_names_for(bots: Sequence[BotLike], names: Names) -> Sequence[str | None]:
    """One item for each bot: the name that the caller gave it, or None."""
    return [None] * len(bots) if names is None else checked_names(names, len(bots))


def entrant_names(
    bots: Sequence[BotLike], requested_names: Sequence[str | None]
) -> tuple[str, ...]:
    """Each requested name, or else the bot's short name, with a number if that is repeated.

    Bots from different files that share a name are named after their files.
    """
    requests = list(zip(bots, requested_names, strict=True))
    short_names = [
        name or short_name(bot)[:_MAX_SHORT_NAME_LENGTH] or "bot" for bot, name in requests
    ]
    paths = [() if name else _path_parts(bot) for bot, name in requests]
    short_names = _renamed_by_path(short_names, paths)
    names = []
    for index, (name, requested_name) in enumerate(zip(short_names, requested_names, strict=True)):
        is_repeated, copy_number = short_names.count(name) > 1, short_names[: index + 1].count(name)
        default_name = f"{name}-{copy_number}" if is_repeated else name
        names.append(default_name if requested_name is None else requested_name)
    return tuple(names)


def names_with_opponent(
    bots: Sequence[BotLike],
    requested_names: Sequence[str | None],
    opponent: BotLike,
    opponent_name: str | None,
) -> tuple[str, ...]:
    """The entrants' names, then the opponent's, which gets a number if it is also an entrant."""
    if opponent_name is not None or opponent not in bots:
        return entrant_names([*bots, opponent], [*requested_names, opponent_name])
    names = entrant_names(bots, requested_names)
    base_name = names[bots.index(opponent)][:_MAX_SHORT_NAME_LENGTH]
    candidates = (f"{base_name}-{n}" for n in count(2))
    return (*names, next(candidate for candidate in candidates if candidate not in names))


def _renamed_by_path(short_names: Sequence[str], paths: Sequence[_PathParts]) -> list[str]:
    """Where bots in different files share a name, give each the end of its path instead."""
    new_names = []
    for name, path in zip(short_names, paths, strict=True):
        clashing_paths = {
            other_path
            for other_name, other_path in zip(short_names, paths, strict=True)
            if other_name == name
        }
        clashing_paths.discard(path)
        if not path or not clashing_paths:
            new_names.append(name)
            continue
        # Replays keep the name, so it has no more of the path than is needed.
        part_count = 1
        while any(clashing[-part_count:] == path[-part_count:] for clashing in clashing_paths):
            part_count += 1
        new_name = "/".join(path[-part_count:])
        if any(
            other_path == path and other_name != name
            for other_name, other_path in zip(short_names, paths, strict=True)
        ):
            new_name = f"{new_name}/{name}"
        # On the command line, `=` and `:` are the separators in `-p NAME=AGENT`.
        new_names.append(re.sub("[=:]", "_", printable(new_name))[:_MAX_SHORT_NAME_LENGTH])
    return new_names


def _path_parts(bot: BotLike) -> _PathParts:
    """The parts of the path of the bot's file, or its module's name. Empty if it has neither."""
    with suppress(TypeError, ValueError, OSError):
        if not isinstance(bot, str):
            return Path(inspect.getfile(bot)).parts
        if is_exec_bot(bot):
            _, _, command = bot.partition(":")
            words = split_command(command)
            return next(
                (Path(word).resolve().parts for word in words[::-1] if os.path.isfile(word)), ()
            )
        if file_or_module := py_bot_target(bot):
            return (py_bot_file(bot) or Path(file_or_module)).parts
    return ()
