"""`undo` at the prompt: back to a person's last choice."""

from collections.abc import Iterable

import trashgolf as tg
from trashgolf._util import printable


def take_back(game: tg.Game, people: Iterable[int], any_move: bool) -> str | None:
    """Returns what to say, or None if no person has chosen yet. `any_move` counts forced ones."""
    later = game.copy()
    try:
        move = game.take_back(*people, forced=any_move)
    except tg.IllegalAction:
        return None
    then = game.view(game.player)
    was_seen = later.view(game.player).unseen != then.unseen or any(
        event.type in {"draw", "deal"} for event in later.events[len(game.events) :]
    )
    warning = " A card has been seen since then, and the hidden cards stay where they were."
    name = printable(game.players[then.seat])
    return f"Back to before {name}'s move: {move}." + warning * was_seen
