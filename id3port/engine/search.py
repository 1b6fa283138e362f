"""Every attribute's best split at every open node.

Columns are taken in blocks that fit the processor's cache. A "split" below is one column of the
block at one node.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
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
        whole = impurity(level.counts) if level.weight is None else None
        for block, splits, low, high in self._splits(level):
            shape = len(block), level.width
            before = None if whole is None else np.tile(whole, len(block))
            scores.gain[block] = splits.gain(impurity, before).reshape(shape)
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
        bins = lru_cache(maxsize=1)(partial(self._bins, level))  # mostly the same for every block
        even = step + step % 2
        for start in range(0, len(data.categorical), even):
            block = slice(start, start + even)
            splits, code = self._by_value(level, block, bins, weight)
            if self.options.binary:
                splits, code = self._best_value(splits, code)
            yield data.categorical[block], splits, code if self.options.binary else None, code
        for start in range(0, len(data.continuous), step):
            block = slice(start, start + step)
            yield data.continuous[block], *self._best_cut(level, block, weight)

    def _bins(self, level: Level, columns: int, values: int) -> Array:
        """[column, entry]: where its code 0 is in a flat array [class, column, node, value]."""
        classes = self.data.classes.take(level.row).astype(np.intp)
        split = classes * columns + np.arange(columns)[:, None]
        return (split * level.width + level.node) * values

    def _by_value(
        self, level: Level, block: slice, bins: Callable[[int, int], Array], weight: Array
    ) -> tuple[Splits, Array]:
        """A branch for each value that is present, and the value's code."""
        classes, nodes = level.counts.shape
        codes = self.data.codes[block].take(level.row, axis=1)
        columns = len(codes)
        values = int(self.data.value_counts[self.data.categorical[block]].max(initial=1))
        weights = None
        if level.weight is not None:
            weights, codes = (level.weight * (codes != MISSING)).ravel(), np.maximum(codes, 0)
        size = columns * nodes * values
        if size * classes <= 16 * codes.size:
            if weights is None and _pairs_pay(codes, values, classes * size):
                keys = bins(columns // 2, values**2) + (codes[::2] * values + codes[1::2])
                pairs = np.bincount(keys.ravel(), None, classes * size * values // 2)
                pairs = pairs.reshape(-1, nodes, values, values)
                counts = np.stack([np.einsum("snab->sna", pairs), np.einsum("snab->snb", pairs)], 1)
            else:
                keys = bins(columns, values) + codes
                counts = np.bincount(keys.ravel(), weights, classes * size)
            counts = counts.reshape(classes, size)
            branch = np.flatnonzero(counts.any(0))
            counts = counts.take(branch, axis=1)
        else:  # most nodes lack most values
            keys = (np.arange(columns)[:, None] * nodes + level.node) * values + codes
            branch, which = np.unique(keys.ravel(), return_inverse=True)
            label = self.data.classes.take(level.row).astype(np.intp)
            keys = label * len(branch) + which.reshape(codes.shape)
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


def _pairs_pay(codes: Array, values: int, bins: int) -> bool:
    """Where nodes are few, two columns are counted in one pass, as pairs that fit a byte."""
    return len(codes) % 2 == 0 and values <= 11 and 2 * bins * values <= codes.size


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
