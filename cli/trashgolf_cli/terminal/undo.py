"""`undo` at the prompt: back to a person's last choice."""

from collections.abc import Container

import trashgolf as tg


def take_back(game: tg.Game, people: Container[int], any_move: bool) -> str | None:
    """Returns what to say, or None if no person has chosen yet. `any_move` counts forced ones."""
    trial = game.copy()
    while trial.action_count:
        trial.undo()
        if trial.player in people and (any_move or len(trial.legal_actions()) > 1):
            break
    else:
        return None
    view, undone = game.view(None), game.events[len(trial.events) :]
    was_seen = view.round > trial.round or any(
        event.type == "draw" or view.unseen != trial.view(None).unseen for event in undone
    )
    for _ in range(game.action_count - trial.action_count):
        game.undo()
    warning = " A card has been seen since then, and the hidden cards stay where they were."
    return "Back at the last choice." + warning * was_seen
