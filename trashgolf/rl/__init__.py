"""Learning: PettingZoo and Gymnasium environments, and batches. Needs the `rl` extra."""

from trashgolf.errors import missing_extra

try:
    from trashgolf.rl.aec import env
    from trashgolf.rl.batched import Batch, batch
    from trashgolf.rl.encoding import ACTIONS, VERSION, actions, observation_fields, observe
    from trashgolf.rl.ids import register as _register
    from trashgolf.rl.solo import gym_env
except ModuleNotFoundError as error:
    if error.name not in {"gymnasium", "numpy", "pettingzoo"}:
        raise
    raise missing_extra("trashgolf.rl", "rl") from None

_register()

__all__ = [
    "ACTIONS",
    "VERSION",
    "Batch",
    "actions",
    "batch",
    "env",
    "gym_env",
    "observation_fields",
    "observe",
]
