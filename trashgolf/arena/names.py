"""What entrants are called, where the caller has not said."""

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
from trashgolf.bots.loading import file_of, place_of
from trashgolf.table.table import one_name_each

Names = Iterable[str | None] | None

_LONGEST = 36  # which leaves room for a number


def given_names(bots: Sequence[BotLike], names: Names) -> Sequence[str | None]:
    return [None] * len(bots) if names is None else one_name_each(names, len(bots))


def entrant_names(bots: Sequence[BotLike], given: Sequence[str | None]) -> tuple[str, ...]:
    """The given names, and for the rest the bot's own, numbered if it plays more than once.

    Bots that share a name and not a file are called after their files.
    """
    pairs = list(zip(bots, given, strict=True))
    labels = [name or label(bot)[:_LONGEST] or "bot" for bot, name in pairs]
    labels = _distinct_names(labels, [() if name else _path_of(bot) for bot, name in pairs])
    return tuple(
        name
        if name is not None
        else (own if labels.count(own) == 1 else f"{own}-{labels[: index + 1].count(own)}")
        for index, (own, name) in enumerate(zip(labels, given, strict=True))
    )


def with_opponent(
    bots: Sequence[BotLike], given: Sequence[str | None], opponent: BotLike, name: str | None
) -> tuple[str, ...]:
    """The entrants' names and then the opponent's. If it is an entrant too, it gets the number."""
    if name is not None or opponent not in bots:
        return entrant_names([*bots, opponent], [*given, name])
    called = entrant_names(bots, given)
    own = called[bots.index(opponent)][:_LONGEST]
    return (*called, next(free for n in count(2) if (free := f"{own}-{n}") not in called))


def _distinct_names(labels: Sequence[str], paths: Sequence[tuple[str, ...]]) -> list[str]:
    names = []
    for own, path in zip(labels, paths, strict=True):
        rivals = {theirs for name, theirs in zip(labels, paths, strict=True) if name == own}
        rivals.discard(path)
        if not path or not rivals:
            names.append(own)
            continue
        # Replays keep the name, so it has no more of the path than is needed.
        parts = 1
        while any(rival[-parts:] == path[-parts:] for rival in rivals):
            parts += 1
        name = "/".join(path[-parts:])
        if any(
            theirs == path and other != own for other, theirs in zip(labels, paths, strict=True)
        ):
            name = f"{name}/{own}"
        names.append(re.sub("[=:]", "_", printable(name))[:_LONGEST])  # as -p NAME=AGENT takes it
    return names


def _path_of(bot: BotLike) -> tuple[str, ...]:
    """The parts of its file's path, or its module's name. Empty if it has neither."""
    with suppress(TypeError, ValueError, OSError):
        if not isinstance(bot, str):
            return Path(inspect.getfile(bot)).parts
        if is_process(bot):
            words = split_command(bot.partition(":")[2])
            return next(
                (Path(word).resolve().parts for word in words[::-1] if os.path.isfile(word)), ()
            )
        if place := place_of(bot):
            return (file_of(bot) or Path(place)).parts
    return ()
