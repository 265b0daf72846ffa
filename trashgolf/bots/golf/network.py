"""The neural network that Golf's `expert` uses, and the loading of its weights.

There are two sets of weights. The first stage, from tools/train_expert.py, estimates the margin.
The second, from tools/train_wins.py, estimates the chance of winning from that margin.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from trashgolf.bots.arrays import Array


class Network(NamedTuple):
    """The weights of a network with two ReLU layers. It judges one way to end a turn."""

    ending_weights: Array  # the first layer's, for the features of one ending
    shared_weights: Array  # the first layer's, for the features that all endings of a turn share
    first_bias: Array
    second_weights: Array
    second_bias: Array
    output_weights: Array

    def activations(
        self, ending_features: Array, shared_features: Array
    ) -> tuple[Array, Array, Array]:
        """Return the values of the first layer, the second layer and the outputs."""
        dtype = self.ending_weights.dtype
        from_shared = shared_features.astype(dtype, copy=False) @ self.shared_weights
        first_layer = ending_features.astype(dtype, copy=False) @ self.ending_weights
        first_layer += from_shared + self.first_bias
        np.maximum(first_layer, 0, out=first_layer)
        second_layer = first_layer @ self.second_weights + self.second_bias
        np.maximum(second_layer, 0, out=second_layer)
        return first_layer, second_layer, second_layer @ self.output_weights


def split_outputs(outputs: Array) -> tuple[Array, Array, Array]:
    """Return two corrections to the estimate, and the weights for the discarded card's features.

    In the first stage, the corrections add to the margin as the cards lie: one in units of
    `point_unit`, and one as a share of the penalty for going out and being beaten. In the second
    stage, they shift and stretch the guessed log odds of winning.
    """
    return outputs[..., 0], outputs[..., 1], outputs[..., 2:]


@cache
def load_network(file_name: str = "weights.npz") -> Network:
    """Load the weights in double precision, so that machines' rounding cannot change a move."""
    with files(__package__).joinpath(file_name).open("rb") as file, np.load(file) as weights:
        return Network(**{name: weights[name].astype(float) for name in Network._fields})
