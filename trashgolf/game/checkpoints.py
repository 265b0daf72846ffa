"""Checkpoints: short text that names a game's history so far.

A checkpoint is the number of events and a hash of them as an onlooker saw them, so it depends on no
hidden card. The seed is hashed too, so that two games that began alike still differ.
"""

import re
from hashlib import sha256

from trashgolf._util.conversion import json_line
from trashgolf.core.events import visible_record
from trashgolf.engine.log import Log
from trashgolf.errors import IllegalAction

_CHECKPOINT_PATTERN = re.compile(r"([0-9]{1,9})-[0-9a-f]{12}")


def checkpoint_of(seed: str, log: Log, event_count: int) -> str:
    hasher = sha256(f"trashgolf/checkpoint/{seed}\n".encode())
    for entry in log.between(0, event_count):
        hasher.update(json_line(visible_record(entry, seat=None)))
    return f"{event_count}-{hasher.hexdigest()[:12]}"


def is_checkpoint(value: object) -> bool:
    return isinstance(value, str) and _CHECKPOINT_PATTERN.fullmatch(value) is not None


def event_count_at(checkpoint: str, seed: str, log: Log) -> int:
    """Return the checkpoint's number of events, or raise `IllegalAction` if history has changed."""
    event_count = int(checkpoint.partition("-")[0])
    if event_count > log.length or checkpoint != checkpoint_of(seed, log, event_count):
        raise IllegalAction(
            f"the checkpoint {checkpoint} is not in this game's history: a move was taken back, "
            "or it belongs to another game",
            reason="stale",
        )
    return event_count
