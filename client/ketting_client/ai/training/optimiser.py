"""Adam, on weights that are kept in floats and written to the networks after each step."""

import math

import numpy as np

from ketting_client.ai.engine.patterns import CENTRES, CORNERS, LOOKS, PATTERNS, WALL_LOOK
from ketting_client.ai.engine.search import Networks
from ketting_client.ai.engine.value import UNIT
from ketting_client.ai.engine.weights import arrays
from ketting_client.ai.native.compiler import entry
from ketting_client.ai.native.records import Array
from ketting_client.ai.native.vectors import LANES
from ketting_client.ai.training.gradients import Gradient

_MOMENTUM, _SMOOTHING = 0.9, 0.999
# Large next to the gradient of a rare pattern, which so moves little on thin evidence.
_EPSILON = 0.02
# Nine rows are summed in 16 bits.
_LARGEST_ENTRY = np.iinfo(np.int16).max // 9


class Optimiser:
    """Moves the networks down a gradient. Give `rng` to start from random weights."""

    def __init__(self, networks: Networks, rng: np.random.Generator | None) -> None:
        self._targets = dict(arrays(networks))
        self._weights: dict[str, _Weights | _PatternWeights] = {}
        self._steps = 0
        for name, array in self._targets.items():
            start = array.astype(np.float32) / (UNIT if array.dtype == np.int16 else 1)
            if name.endswith(".patterns"):
                self._weights[name] = _PatternWeights(start, rng)
            else:
                self._weights[name] = _Weights(_noise(rng, array.shape, 0.1) if rng else start)
        self._write()

    def step(self, gradient: Gradient, rate: float) -> None:
        """Take one step, and clear the gradient."""
        self._steps += 1
        rate *= math.sqrt(1 - _SMOOTHING**self._steps)
        for name, slope in arrays(gradient):
            self._weights[name].step(slope, rate)
            slope[...] = 0
        self._write()

    def _write(self) -> None:
        for name, target in self._targets.items():
            values = self._weights[name].values
            if target.dtype == np.int16:
                _quantise(values.ravel(), target.ravel())
            else:
                target[...] = values


class _Weights:
    def __init__(self, values: Array) -> None:
        self.values = values
        self._mean, self._square = np.zeros((2, values.size), np.float32)

    def step(self, slope: Array, rate: float) -> None:
        _adam(self.values.ravel(), slope.ravel(), self._mean, self._square, np.float32(rate))


class _PatternWeights:
    """A table as a sum of parts that patterns share, so that common ones teach the rare ones.

    A corner's row is the same as its mirror image's, and no arm sees through a wall.
    """

    def __init__(self, start: Array, rng: np.random.Generator | None) -> None:
        self._corners, self._arms = _Weights(_corners(start) / 2), _Weights(_arms(start).copy())
        self._sides = _Weights(_noise(rng, (CENTRES, LOOKS, LANES), 0.05))
        self._diagonals = _Weights(_noise(rng, (CENTRES, LOOKS, LANES), 0.05))

    @property
    def values(self) -> Array:
        table = np.empty((PATTERNS, LANES), np.float32)
        shared = self._sides.values[:, :, None, None] + self._diagonals.values[:, None, :, None] / 2
        half = self._corners.values + shared
        np.add(half, half.swapaxes(1, 3), out=_corners(table))
        _arms(table)[...] = self._arms.values
        return table

    def step(self, slope: Array, rate: float) -> None:
        both_ways = _corners(slope) + _corners(slope).swapaxes(1, 3)
        self._corners.step(both_ways, rate / 2)
        shared = np.einsum("csdtl->csdl", both_ways)
        self._sides.step(shared.sum(axis=2), rate / 2)
        self._diagonals.step(shared.sum(axis=1), rate / 2)
        _arms(slope)[:, WALL_LOOK] = 0
        self._arms.step(_arms(slope), rate)


def _corners(table: Array) -> Array:
    return table[:CORNERS].reshape(CENTRES, LOOKS, LOOKS, LOOKS, LANES)


def _arms(table: Array) -> Array:
    return table[CORNERS:].reshape(CENTRES, LOOKS, LOOKS, LANES)


def _noise(rng: np.random.Generator | None, shape: tuple[int, ...], spread: float) -> Array:
    return (rng.normal(0, spread, shape) if rng else np.zeros(shape)).astype(np.float32)


@entry
def _adam(values: Array, slope: Array, mean: Array, square: Array, rate: np.float32) -> None:
    for index in range(len(values)):
        # The tiny term keeps an unused weight's averages from becoming subnormal, which is slow.
        here = slope[index] + np.float32(1e-12)
        mean[index] += np.float32(1 - _MOMENTUM) * (here - mean[index])
        square[index] += np.float32(1 - _SMOOTHING) * (here * here - square[index])
        values[index] -= rate * mean[index] / (np.sqrt(square[index]) + np.float32(_EPSILON))


@entry
def _quantise(values: Array, table: Array) -> None:
    for index in range(len(values)):
        whole = np.int32(np.rint(values[index] * np.float32(UNIT)))
        table[index] = max(-_LARGEST_ENTRY, min(whole, _LARGEST_ENTRY))
