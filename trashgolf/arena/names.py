"""Default names for entrants."""

import inspect
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from trashgolf._util.system import split_command
from trashgolf._util.wording import printable
from trashgolf.bots.agents import BotLike, is_process, label
from trashgolf.bots.loading import file_of, file_or_module_of
from trashgolf.table.table import checked_names

Names = Iterable[str | None] | None

_MAX_LABEL_LENGTH = 36  # leaves room for a suffix such as -2 within the limit on names


def names_or_none(bots: Sequence[BotLike], names: Names) -> Sequence[str | None]:
    """One item for each bot: the name that the caller gave it, or None."""
    return [None] * len(bots) if names is None else checked_names(names, len(bots))


def entrant_names(
    bots: Sequence[BotLike], requested_names: Sequence[str | None]
) -> tuple[str, ...]:
    """Each requested name, or else the bot's label, with a number if the label is repeated.

    Bots from different files that share a label are named after their files.
    """
    pairs = list(zip(bots, requested_names, strict=True))
    labels = [name or label(bot)[:_MAX_LABEL_LENGTH] or "bot" for bot, name in pairs]
    labels = _distinct_names(labels, [() if name else _path_of(bot) for bot, name in pairs])
    return tuple(
        name
        if name is not None
        else (
            bot_label
            if labels.count(bot_label) == 1
            else f"{bot_label}-{labels[: index + 1].count(bot_label)}"
        )
        for index, (bot_label, name) in enumerate(zip(labels, requested_names, strict=True))
    )


def names_with_opponent(
    bots: Sequence[BotLike],
    requested_names: Sequence[str | None],
    opponent: BotLike,
    name: str | None,
) -> tuple[str, ...]:
    """The entrants' names, then the opponent's, which gets a number if it is also an entrant."""
    if name is not None or opponent not in bots:
        return entrant_names([*bots, opponent], [*requested_names, name])
    names = entrant_names(bots, requested_names)
    base_name = names[bots.index(opponent)][:_MAX_LABEL_LENGTH]
    candidates = (f"{base_name}-{n}" for n in count(2))
    return (*names, next(candidate for candidate in candidates if candidate not in names))


def _distinct_names(labels: Sequence[str], paths: Sequence[tuple[str, ...]]) -> list[str]:
    """The labels. Where bots in different files share one, each gets part of its path instead."""
    names = []
    for bot_label, path in zip(labels, paths, strict=True):
        clashing_paths = {
            other_path for name, other_path in zip(labels, paths, strict=True) if name == bot_label
        }
        clashing_paths.discard(path)
        if not path or not clashing_paths:
            names.append(bot_label)
            continue
        # Replays keep the name, so it has no more of the path than is needed.
        depth = 1
        while any(clashing[-depth:] == path[-depth:] for clashing in clashing_paths):
            depth += 1
        name = "/".join(path[-depth:])
        if any(
            other_path == path and other_label != bot_label
            for other_label, other_path in zip(labels, paths, strict=True)
        ):
            name = f"{name}/{bot_label}"
        # The name must be usable in -p NAME=AGENT.
        names.append(re.sub("[=:]", "_", printable(name))[:_MAX_LABEL_LENGTH])
    return names


def _path_of(bot: BotLike) -> tuple[str, ...]:
    """The parts of the path of the bot's file, or its module's name. Empty if it has neither."""
    with suppress(TypeError, ValueError, OSError):
        if not isinstance(bot, str):
            return Path(inspect.getfile(bot)).parts
        if is_process(bot):
            words = split_command(bot.partition(":")[2])
            return next(
                (Path(word).resolve().parts for word in words[::-1] if os.path.isfile(word)), ()
            )
        if file_or_module := file_or_module_of(bot):
            return (file_of(bot) or Path(file_or_module)).parts
    return ()
