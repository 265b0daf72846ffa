"""`undo` at the prompt: back to a person's last choice."""

from collections.abc import Container

import trashgolf as tg
from trashgolf._util import printable


def take_back(game: tg.Game, people: Container[int], any_move: bool) -> str | None:
    """Returns what to say, or None if no person has chosen yet. `any_move` counts forced ones."""
    trial = game.copy()
    while trial.action_count:
        trial.undo()
        if trial.player in people and (any_move or len(trial.legal_actions()) > 1):
            break
    else:
        return None
    then, move = trial.view(trial.player), game.actions[trial.action_count]
    was_seen = game.view(trial.player).unseen != then.unseen or any(
        event.type in {"draw", "deal"} for event in game.events[len(trial.events) :]
    )
    for _ in range(game.action_count - trial.action_count):
        game.undo()
    warning = " A card has been seen since then, and the hidden cards stay where they were."
    name = printable(game.players[then.seat])
    return f"Back to before {name}'s move: {move}." + warning * was_seen
