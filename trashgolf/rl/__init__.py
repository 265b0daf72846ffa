"""Reinforcement learning with PettingZoo, Gymnasium or batches of games. Needs the `rl` extra.

Importing it registers `trashgolf/Golf-v0` and the other games with Gymnasium.
"""

from trashgolf.errors import missing_extra_error
from trashgolf.rules.options import GAMES

try:
    import gymnasium as _gymnasium

    from trashgolf.rl.aec import env
    from trashgolf.rl.batched import Batch, batch
    from trashgolf.rl.encoding import ACTIONS, actions, observation_fields, observe
    from trashgolf.rl.single_agent import gym_env
except ModuleNotFoundError as error:
    if error.name not in {"gymnasium", "numpy", "pettingzoo"}:
        raise
    raise missing_extra_error("trashgolf.rl", "rl") from None

for _game in GAMES:
    _gymnasium.register(
        f"trashgolf/{_game.title()}-v0",
        entry_point="trashgolf.rl.single_agent:gym_env",
        vector_entry_point="trashgolf.rl.vector:CompiledVectorEnv",
        kwargs={"game": _game, "opponents": ("random",)},
    )

__all__ = [
    "ACTIONS",
    "Batch",
    "actions",
    "batch",
    "env",
    "gym_env",
    "observation_fields",
    "observe",
]
