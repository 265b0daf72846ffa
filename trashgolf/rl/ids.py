"""The environments' ids, for `gymnasium.make` and `gymnasium.make_vec`."""

import gymnasium

from trashgolf.rules.options import GAMES


def register() -> None:
    for game in GAMES:
        gymnasium.register(
            f"trashgolf/{game.title()}-v0",
            entry_point="trashgolf.rl.solo:gym_env",
            vector_entry_point="trashgolf.rl.vector:Tables",
            kwargs={"game": game, "opponents": ("random",)},
        )
