"""A bot's randomness, from a one-way hash of the seed, the seat and the action count."""

from hashlib import blake2b
from random import Random
from typing import Any


def seat_secret(seed: str, seat: int) -> bytes:
    return blake2b(f"trashgolf/bot/{seat}/{seed}".encode(), digest_size=32).digest()


def decision_key(secret: bytes, action_count: int) -> int:
    return int.from_bytes(blake2b(b"%b%d" % (secret, action_count), digest_size=16).digest())


class LazyRandom(Random):
    """A `Random` that seeds itself on first use, since seeding costs more than a move."""

    def __init__(self, key: int = 0) -> None:
        self._key: int | None = key
        self.gauss_next = None

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._key = None
        super().seed(a, version)

    def random(self) -> float:
        self._ensure_seeded()
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._ensure_seeded()
        return super().getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        self._ensure_seeded()
        return super().getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._key = None
        super().setstate(state)

    def _ensure_seeded(self) -> None:
        if self._key is not None:
            self.seed(self._key)
