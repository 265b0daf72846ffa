"""The neural network that Golf's `expert` uses, and the loading of its weights.

There are two sets of weights. The first stage, from tools/train_expert.py, estimates the margin.
The second, from tools/train_wins.py, estimates the chance of winning from that margin.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from trashgolf.bots.golf.position import Array


class Network(NamedTuple):
    """Two ReLU layers. The outputs are coefficients: two, and those of `discard_features`."""

    own: Array  # the first layer's weights for the features of one ending
    shared: Array  # and for the features that all endings share
    first_bias: Array
    second: Array
    second_bias: Array
    last: Array

    def layers(self, own: Array, shared: Array) -> tuple[Array, Array, Array]:
        first_layer = own.astype(self.own.dtype, copy=False) @ self.own
        first_layer += shared.astype(self.own.dtype, copy=False) @ self.shared + self.first_bias
        second_layer = np.maximum(first_layer, 0, out=first_layer) @ self.second + self.second_bias
        return first_layer, second_layer, np.maximum(second_layer, 0, out=second_layer) @ self.last


@cache
def learned_network(name: str = "weights.npz") -> Network:
    """In double precision, so that machines differ by far less than the bots' `TOLERANCE`."""
    with files(__package__).joinpath(name).open("rb") as file, np.load(file) as weights:
        return Network(**{name: weights[name].astype(float) for name in Network._fields})
