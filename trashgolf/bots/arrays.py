"""Small NumPy helpers that the bots share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def concat(*parts: Array, dtype: Any = None) -> Array:
    return np.concatenate(parts, axis=-1, dtype=dtype)


def stack_on_last_axis(*parts: Any) -> Array:
    """Stack arrays along a new last axis, broadcasting each to the shape of the first."""
    result = np.empty((*parts[0].shape, len(parts)))
    for index, part in enumerate(parts):
        result[..., index] = part
    return result


def amount_above(values: Array, threshold: Any) -> Array:
    excess: Array = np.maximum(values - threshold, 0)
    return excess


def counts_to_chances(counts: Array) -> Array:
    chances: Array = counts / np.maximum(counts.sum(-1, keepdims=True), 1)
    return chances
