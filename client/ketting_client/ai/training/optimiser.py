"""Adam, on weights that are kept in floats and written to the networks after each step."""

import math

import numpy as np

from ketting_client.ai.engine.patterns import UNIT
from ketting_client.ai.engine.search import Networks
from ketting_client.ai.engine.weights import arrays
from ketting_client.ai.native.compiler import entry
from ketting_client.ai.native.records import Array
from ketting_client.ai.native.vectors import LANES, row, set_row
from ketting_client.ai.training.factorisation import parts_of
from ketting_client.ai.training.gradients import Gradient

_MOMENTUM, _SMOOTHING = 0.9, 0.999
# Large next to the gradient of a rare pattern, which so moves little on thin evidence.
_EPSILON = 0.005
# A cell sums six rows in 16 bits, which must not overflow.
_LARGEST_ENTRY = np.iinfo(np.int16).max // 6
_NOISE = {"patterns": 0.03, "lead": 0.1, "whole": 0.1, "board": 0.1, "output": 0.1, "phases": 0.1}
_TABLE_RATE = 0.5  # a row of a table moves by the steps of all its parts


def randomise(networks: Networks, rng: np.random.Generator) -> None:
    """Give networks weights to start learning from."""
    for name, array in arrays(networks):
        parts = parts_of(name, array.size // LANES)
        noise = rng.normal(0, _NOISE.get(name.rpartition(".")[2], 0), (parts.max() + 1, LANES))
        # The first part is a row's own, which for a rare pattern would stay noise.
        values = noise[parts[:, -3:]].sum(axis=1).reshape(array.shape)
        array[...] = values * UNIT if array.dtype == np.int16 else values


class Optimiser:
    """Moves the networks down a gradient."""

    def __init__(self, networks: Networks) -> None:
        self._tables = {name: _WeightTable(name, array) for name, array in arrays(networks)}
        self._steps = 0

    def step(self, gradient: Gradient, rate: float) -> None:
        """Take one step, and clear the gradient."""
        self._steps += 1
        rate *= math.sqrt(1 - _SMOOTHING**self._steps)
        for name, slope in arrays(gradient):
            self._tables[name].step(slope.reshape(-1, LANES), rate)


class _WeightTable:
    """Each row is what it was at the start, plus the parts that it shares with other rows."""

    def __init__(self, name: str, target: Array) -> None:
        self._target = target.reshape(-1, LANES)
        self._whole = target.dtype == np.int16
        self._start = self._target.astype(np.float32) / (UNIT if self._whole else 1)
        self._parts = parts_of(name, len(self._target))
        shape = (4, self._parts.max() + 1, LANES)
        self._values, self._slope, self._mean, self._square = np.zeros(shape, np.float32)
        self._rows = np.empty_like(self._start) if self._whole else self._target

    def step(self, slope: Array, rate: float) -> None:
        _share_out(slope, self._parts, self._slope)
        state = (self._values, self._slope, self._mean, self._square)
        rate *= _TABLE_RATE if self._whole else 1
        _adam(np.float32(rate), *(array.ravel() for array in state))
        _add_up(self._start, self._parts, self._values, self._rows)
        if self._whole:
            _quantise(self._rows.ravel(), self._target.ravel())


@entry
def _share_out(slope: Array, parts: Array, shares: Array) -> None:
    for index in range(len(slope)):
        here = row(slope, index)
        set_row(slope, index, here * 0)
        for column in range(parts.shape[1]):
            part = parts[index, column]
            set_row(shares, part, row(shares, part) + here)


@entry
def _add_up(start: Array, parts: Array, values: Array, rows: Array) -> None:
    for index in range(len(rows)):
        here = row(start, index)
        for column in range(parts.shape[1]):
            here += row(values, parts[index, column])
        set_row(rows, index, here)


@entry
def _adam(rate: np.float32, values: Array, slope: Array, mean: Array, square: Array) -> None:
    for index in range(len(values)):
        # The tiny term keeps an unused weight's averages from becoming subnormal, which is slow.
        here, slope[index] = slope[index] + np.float32(1e-12), 0
        mean[index] += np.float32(1 - _MOMENTUM) * (here - mean[index])
        square[index] += np.float32(1 - _SMOOTHING) * (here * here - square[index])
        values[index] -= rate * mean[index] / (np.sqrt(square[index]) + np.float32(_EPSILON))


@entry
def _quantise(values: Array, table: Array) -> None:
    for index in range(len(values)):
        whole = np.int32(np.rint(values[index] * np.float32(UNIT)))
        table[index] = max(-_LARGEST_ENTRY, min(whole, _LARGEST_ENTRY))
