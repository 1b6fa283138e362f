"""Every attribute's best split at every open node.

Columns are taken in blocks that fit the processor's cache. A "split" below is one column of the
block at one node.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import rules
from ..options import Growing
from ..rules import TOLERANCE, Array, Splits
from ..table import MISSING
from .level import Level, Matrices

_BLOCK = 100_000  # cells
_UNIT = 2.0**60  # fractional weights are summed as integers, this many to a node


class Scores(NamedTuple):
    """Each is an array [attribute, node]."""

    gain: Array  # under the Gini criterion, the fall in the Gini value
    intrinsic_value: Array
    branches: Array  # how many have rows
    low: Array  # a cut lies between `low` and `high`; a binary split sets the code `low` apart
    high: Array


class Search:
    def __init__(self, data: Matrices, options: Growing) -> None:
        self.data, self.options = data, options
        self.cost = rules.cut_cost(options.criterion, len(data.classes))

    def score(self, level: Level) -> Scores:
        scores = Scores(*np.zeros((5, len(self.data.place), level.width)))
        impurity = rules.gini if self.options.criterion == "gini" else rules.entropy
        for block, splits, low, high in self._splits(level):
            shape = len(block), level.width
            scores.gain[block] = splits.gain(impurity).reshape(shape)
            if self.options.criterion in ("gain-ratio", "c45"):
                scores.intrinsic_value[block] = splits.intrinsic_value().reshape(shape)
            scores.branches[block] = splits.total(splits.counts.max(0) > 0).reshape(shape)
            if low is not None:
                scores.low[block], scores.high[block] = low.reshape(shape), high.reshape(shape)
        return scores

    def _splits(self, level: Level) -> Iterator[tuple[Array, Splits, Array | None, Array]]:
        data = self.data
        step = max(1, 2 * _BLOCK // (len(level.row) * max(2, len(level.counts))))
        weight = level.counts.sum(0)
        if len(data.categorical):
            cell = level.node + level.width * data.classes.take(level.row).astype(np.intp)
        for start in range(0, len(data.categorical), step):
            block = slice(start, start + step)
            splits, code = self._by_value(level, block, cell, weight)
            if self.options.binary:
                splits, code = self._best_value(splits, code)
            yield data.categorical[block], splits, code if self.options.binary else None, code
        for start in range(0, len(data.continuous), step):
            block = slice(start, start + step)
            yield data.continuous[block], *self._best_cut(level, block, weight)

    def _by_value(
        self, level: Level, block: slice, cell: Array, weight: Array
    ) -> tuple[Splits, Array]:
        """A branch for each value that is present, and the value's code."""
        classes, nodes = level.counts.shape
        codes = self.data.codes[block].take(level.row, axis=1)
        columns = len(codes)
        values = max(1, self.data.value_counts[self.data.categorical[block]].max())
        weights = None
        if level.weight is not None:
            weights, codes = (level.weight * (codes != MISSING)).ravel(), np.maximum(codes, 0)
        first_cell = np.arange(columns)[:, None] * nodes
        size = columns * nodes * values
        if size * classes <= 16 * codes.size:
            if columns > 1:
                cell = cell + (cell - level.node) * (columns - 1) + first_cell
            counts = np.bincount((cell * values + codes).ravel(), weights, classes * size)
            counts = counts.reshape(classes, size)
            branch = np.flatnonzero(counts.any(0))
            counts = counts.take(branch, axis=1)
        else:  # most nodes lack most values
            keys = (first_cell + level.node) * values + codes
            branch, which = np.unique(keys.ravel(), return_inverse=True)
            keys = cell // nodes * len(branch) + which.reshape(codes.shape)
            counts = np.bincount(keys.ravel(), weights, classes * len(branch)).reshape(classes, -1)
        owner = branch // values
        if weights is None:
            known = np.tile(level.counts, columns)
        else:
            known = np.array([np.bincount(owner, each, columns * nodes) for each in counts])
        return Splits(counts, owner, known, np.tile(weight, columns)), branch - owner * values

    def _best_value(self, splits: Splits, code: Array) -> tuple[Splits, Array]:
        """One value against the rest."""
        if not len(code):
            return splits, np.zeros(len(splits.weight))
        rest = splits.known.take(splits.owner, axis=1) - splits.counts
        cost = self.cost(splits.counts) + self.cost(rest)
        cost[~splits.counts.any(0)] = np.inf
        owners, sizes = np.unique(splits.owner, return_counts=True)
        best = _first_lowest(cost, sizes, splits.weight[owners])
        sides = np.zeros((2, *splits.known.shape), rest.dtype)
        sides[0][:, owners], sides[1][:, owners] = splits.counts[:, best], rest[:, best]
        chosen = np.zeros(len(splits.weight))
        chosen[owners] = code[best]
        return Splits.two_way(sides[0], sides[1], splits.weight), chosen

    def _best_cut(self, level: Level, block: slice, weight: Array) -> tuple[Splits, Array, Array]:
        """The rows on either side of the best threshold, and the values next to it."""
        data, numbers = self.data, self.data.numbers[block]
        columns = len(numbers)
        weight = np.tile(weight, columns)
        offset = np.arange(columns)[:, None] * numbers.shape[1]
        if level.weight is None:
            rows, units, sizes = level.sorted_rows[block], None, weight
        else:
            order = np.argsort(level.node * numbers.shape[1] + data.rank[block][:, level.row])
            rows = level.row[order]
            # Integer sums stay exact where they run on from one node into the next.
            units = (level.weight / weight[level.node] * _UNIT).astype(np.int64)[order]
            units = (units * ~np.isnan(numbers.take(rows + offset))).ravel()
            sizes = np.tile(np.bincount(level.node), columns)
        classes = data.classes.take(rows).ravel()
        ends = np.cumsum(sizes) - 1

        # The best cut lies where the class changes (Fayyad and Irani, 1992).
        is_stop = np.empty(len(classes), bool)
        np.not_equal(classes[:-1], classes[1:], out=is_stop[:-1])
        if units is not None or not data.all_distinct[block].all():
            values = numbers.take(rows + offset).ravel()
            rises = np.append(values[:-1] < values[1:], True)
            rises[ends] = True
            is_stop = rises if units is not None else _beside_equal_values(is_stop, rises)
        is_stop[ends] = True
        stops = np.flatnonzero(is_stop)
        last = np.searchsorted(stops, ends)  # each split's last stop is its end, and no cut
        per_split = np.diff(last, prepend=-1)

        running = np.empty((len(level.counts), len(stops)), np.int64)
        for index in range(units is None, len(running)):
            members = classes == index if units is None else units * (classes == index)
            running[index] = np.cumsum(members, dtype=np.int32 if units is None else None)[stops]
        if units is None:
            running[0] = stops + 1 - running[1:].sum(0)
        at_end = running[:, last]
        known = np.diff(at_end, prepend=0)
        above = np.repeat(at_end, per_split, axis=1) - running
        below = np.repeat(known, per_split, axis=1) - above
        if units is not None:
            scale = np.repeat(weight / _UNIT, per_split)
            below, above = below * scale, above * scale
        cost = self.cost(below) + self.cost(above)
        cost[last] = np.inf
        best = _first_lowest(cost, per_split, weight)

        column, at = np.divmod(stops[best], rows.shape[1])
        low = numbers[column, rows[column, at]]
        high = numbers[column, rows[column, np.minimum(at + 1, rows.shape[1] - 1)]]
        return Splits.two_way(below[:, best] * 1.0, above[:, best] * 1.0, weight), low, high


def _beside_equal_values(changes: Array, rises: Array) -> Array:
    """No cut parts equal values, so a class change among them counts at both ends of their run."""
    stops, gaps = changes & rises, np.flatnonzero(rises)
    after = np.searchsorted(gaps, np.flatnonzero(changes > rises))
    stops[gaps[after]] = stops[gaps[after - 1]] = True
    return stops


def _first_lowest(cost: Array, sizes: Array, weight: Array) -> Array:
    """In each run of `sizes` costs, the first that ties for the lowest."""
    starts = np.cumsum(sizes) - sizes
    limit = np.minimum.reduceat(cost, starts) + TOLERANCE * weight
    tied = np.flatnonzero(cost <= np.repeat(limit, sizes))
    return tied[np.searchsorted(tied, starts)]
