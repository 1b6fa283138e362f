"""Every split that a node could make, with all its scores."""

from functools import cached_property

import numpy as np

from .. import rules
from ..rules import TOLERANCE, Array, Splits
from .subsets import Rows, Test


class Candidates:
    """Every split of some rows, attribute after attribute. The arrays have an entry for each."""

    def __init__(self, rows: Rows, binary: bool) -> None:
        self.rows = rows
        tallies = [rows.by_value(attribute) for attribute in range(len(rows.table.columns))]
        self.values = [values for values, _ in tallies]  # [attribute]: those that are present
        parts = [_splits_on(*tally, kind, binary) for tally, kind in zip(tallies, rows.table.kinds)]
        points, counts = zip(*parts)
        sizes = np.array([len(each) for each in points])
        self.first = np.cumsum(sizes) - sizes  # [attribute]: where its splits begin
        self.attribute = np.repeat(np.arange(len(parts)), sizes)
        self.point = np.concatenate(points)  # a threshold, the code set apart, or NaN
        self.branches = np.repeat([each.shape[1] for each in counts] // sizes, sizes)
        owner = np.repeat(np.arange(len(self.point)), self.branches)
        flat = np.hstack(counts).astype(float)
        known = np.array([np.bincount(owner, each, len(self.point)) for each in flat])
        self.splits = Splits(flat, owner, known, rows.counts.sum())

    def of(self, attribute: int) -> Array:
        return np.flatnonzero(self.attribute == attribute)

    def test(self, split: int) -> Test | None:
        """The first branch of a two-way split."""
        attribute, point = int(self.attribute[split]), float(self.point[split])
        if point != point:
            return None
        continuous = self.rows.table.columns[attribute].continuous
        return Test(attribute, "<=", point) if continuous else Test(attribute, "=", int(point))

    @cached_property
    def gain(self) -> Array:
        return _tidy(self.splits.gain())

    @cached_property
    def fall(self) -> Array:
        return _tidy(self.splits.gain(rules.gini))

    @cached_property
    def intrinsic_value(self) -> Array:
        return _tidy(self.splits.intrinsic_value())

    @cached_property
    def gain_ratio(self) -> Array:
        return rules.ratio(self.gain, self.intrinsic_value)

    @cached_property
    def gini_index(self) -> Array:
        return rules.gini_index(self.rows.counts, self.fall)

    def score(self, criterion: str) -> Array:
        return getattr(self, SCORES[criterion])

    def worth(self, criterion: str) -> Array:
        """What picks an attribute's threshold or value. As in C4.5, that is never the ratio."""
        return self.fall if criterion == "gini" else self.gain

    def as_good_as_any(self, worth: Array) -> Array:
        """Which splits tie for the best of their own attribute."""
        return worth >= np.maximum.reduceat(worth, self.first)[self.attribute] - TOLERANCE

    def best(self, worth: Array) -> Array:
        """[attribute]: the first of its best splits."""
        tied = np.flatnonzero(self.as_good_as_any(worth))
        return tied[np.searchsorted(tied, self.first)]


SCORES = {"gain": "gain", "gain-ratio": "gain_ratio", "c45": "gain_ratio", "gini": "gini_index"}


def _tidy(scores: Array) -> Array:
    return np.where(scores > TOLERANCE, scores, 0.0)


def _splits_on(values: Array, counts: Array, continuous: bool, binary: bool) -> tuple[Array, Array]:
    """Each split's point, and the counts [class, branch] of all their branches in turn."""
    if len(values) < 2 or not (continuous or binary):
        return np.array([np.nan]), counts
    if continuous:
        points, sides = rules.midpoint(values[:-1], values[1:]), rules.either_side(counts)
    else:
        points, sides = values, (counts, counts.sum(1, keepdims=True) - counts)
    return points, np.stack(sides, 2).reshape(len(counts), -1)
