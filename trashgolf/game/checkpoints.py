"""Checkpoints: short text that names a game's history so far.

A checkpoint is the number of events and a hash of them as an onlooker saw them, so it depends on no
hidden card. The seed is hashed too, so that two games that began alike still differ.
"""

import re
from hashlib import sha256

from trashgolf._util.values import record_line
from trashgolf.core.events import record_seen
from trashgolf.engine.log import Log
from trashgolf.errors import IllegalAction

_CHECKPOINT = re.compile(r"([0-9]{1,9})-[0-9a-f]{12}")


def checkpoint_of(seed: str, log: Log, events: int) -> str:
    digest = sha256(f"trashgolf/checkpoint/{seed}\n".encode())
    for entry in log.between(0, events):
        digest.update(record_line(record_seen(entry, None)))
    return f"{events}-{digest.hexdigest()[:12]}"


def is_checkpoint(value: object) -> bool:
    return isinstance(value, str) and _CHECKPOINT.fullmatch(value) is not None


def events_at(checkpoint: str, seed: str, log: Log) -> int:
    """The number of events at the checkpoint. Raises `stale` if the history has since changed."""
    events = int(checkpoint.partition("-")[0])
    if events > log.length or checkpoint != checkpoint_of(seed, log, events):
        raise IllegalAction(
            f"the checkpoint {checkpoint} is not in this game's history: a move was taken back, "
            "or it belongs to another game",
            reason="stale",
        )
    return events
