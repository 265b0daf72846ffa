"""Default names for entrants. A bot's label is its own short name, such as `greedy`."""

import inspect
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from trashgolf._util.system import split_command
from trashgolf._util.wording import printable
from trashgolf.bots.agents import BotLike, is_exec_bot, label
from trashgolf.bots.loading import file_of, file_or_module_of
from trashgolf.table.table import checked_names

Names = Iterable[str | None] | None
_PathParts = tuple[str, ...]

_MAX_LABEL_LENGTH = 36  # leaves room for a suffix such as -2 within the limit on names


def requested_names_for(bots: Sequence[BotLike], names: Names) -> Sequence[str | None]:
    """One item for each bot: the name that the caller gave it, or None."""
    return [None] * len(bots) if names is None else checked_names(names, len(bots))


def entrant_names(
    bots: Sequence[BotLike], requested_names: Sequence[str | None]
) -> tuple[str, ...]:
    """Each requested name, or else the bot's label, with a number if the label is repeated.

    Bots from different files that share a label are named after their files.
    """
    requests = list(zip(bots, requested_names, strict=True))
    labels = [name or label(bot)[:_MAX_LABEL_LENGTH] or "bot" for bot, name in requests]
    paths = [() if name else _path_parts(bot) for bot, name in requests]
    labels = _relabelled_by_path(labels, paths)
    names = []
    for index, (bot_label, requested_name) in enumerate(zip(labels, requested_names, strict=True)):
        is_repeated, copy_number = labels.count(bot_label) > 1, labels[: index + 1].count(bot_label)
        default_name = f"{bot_label}-{copy_number}" if is_repeated else bot_label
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
    base_name = names[bots.index(opponent)][:_MAX_LABEL_LENGTH]
    candidates = (f"{base_name}-{n}" for n in count(2))
    return (*names, next(candidate for candidate in candidates if candidate not in names))


def _relabelled_by_path(labels: Sequence[str], paths: Sequence[_PathParts]) -> list[str]:
    """Where bots in different files share a label, give each the end of its path instead."""
    new_labels = []
    for bot_label, path in zip(labels, paths, strict=True):
        clashing_paths = {
            other_path
            for other_label, other_path in zip(labels, paths, strict=True)
            if other_label == bot_label
        }
        clashing_paths.discard(path)
        if not path or not clashing_paths:
            new_labels.append(bot_label)
            continue
        # Replays keep the name, so it has no more of the path than is needed.
        part_count = 1
        while any(clashing[-part_count:] == path[-part_count:] for clashing in clashing_paths):
            part_count += 1
        new_label = "/".join(path[-part_count:])
        if any(
            other_path == path and other_label != bot_label
            for other_label, other_path in zip(labels, paths, strict=True)
        ):
            new_label = f"{new_label}/{bot_label}"
        # On the command line, `=` and `:` are the separators in `-p NAME=AGENT`.
        new_labels.append(re.sub("[=:]", "_", printable(new_label))[:_MAX_LABEL_LENGTH])
    return new_labels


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
        if file_or_module := file_or_module_of(bot):
            return (file_of(bot) or Path(file_or_module)).parts
    return ()
