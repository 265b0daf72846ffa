"""The two stages of the expert's model: one for the margin, and on top of it one for the win.

Their weights come from tools/train_expert.py and tools/train_wins.py.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from trashgolf.bots.golf.position import Array


class Network(NamedTuple):
    """Two ReLU layers. The outputs are coefficients: two, and those of `discard_features`."""

    own: Array
    shared: Array
    first_bias: Array
    second: Array
    second_bias: Array
    last: Array

    def layers(self, own: Array, shared: Array) -> tuple[Array, Array, Array]:
        first = own.astype(self.own.dtype, copy=False) @ self.own
        first += shared.astype(self.own.dtype, copy=False) @ self.shared + self.first_bias
        second = np.maximum(first, 0, out=first) @ self.second + self.second_bias
        return first, second, np.maximum(second, 0, out=second) @ self.last


@cache
def learned_network(name: str = "weights.npz") -> Network:
    """In double precision, so that machines differ by far less than the bots' `TOLERANCE`."""
    with files(__package__).joinpath(name).open("rb") as file, np.load(file) as stored:
        return Network(**{name: stored[name].astype(float) for name in Network._fields})
