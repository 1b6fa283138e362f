"""The rules of Zhou's chapter 4, as functions of class counts.

`counts[k]` is the weight of class k: a number for one node, or an array for many nodes at once.
Sums run class by class and branch by branch, as the MATLAB source's do. That order decides the
last bit of a gain, and the last bit decides the source's ties.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Counts = Array | Sequence[float]

TOLERANCE = 1e-12  # scores this close are equal on paper
_TABULATED = 128  # p·log2(p) is looked up for denominators below this


def entropy(counts: Counts) -> Any:
    """Ent(D), equation 4.1."""
    total, result = sum(counts), 0.0
    for count in counts:
        result = result - p_log2_p(count, total)
    return result


@lru_cache(maxsize=4096)
def node_entropy(counts: tuple[int, ...]) -> float:
    """One node's entropy. Small nodes have the same few counts over and over."""
    return entropy(counts)


def gini(counts: Counts) -> Any:
    """Gini(D), equation 4.5."""
    total = _nonzero(sum(counts))
    return sum(count / total * (1 - count / total) for count in counts)


def p_log2_p(count: Any, total: Any) -> Any:
    """p·log2(p) for p = count/total, where 0·log2(0) is 0."""
    if not isinstance(count, np.ndarray):
        return count / total * math.log2(count / total) if count else 0.0
    if count.dtype.kind == "f":
        share = count / _nonzero(total)
        return share * np.log2(_nonzero(share))
    # Whole counts get the C library's log2, as in Octave: numpy's differs in the last bit.
    result = _fraction_table().take(total * _TABULATED + count, mode="clip")
    large = np.flatnonzero(total >= _TABULATED)
    result[large] = _with_c_log2(count[large] / total[large])
    return result


def _with_c_log2(share: Array) -> Array:
    return share * np.fromiter(map(math.log2, _nonzero(share).tolist()), float, len(share))


@cache
def _fraction_table() -> Array:
    total, count = np.divmod(np.arange(_TABULATED**2), _TABULATED)
    return _with_c_log2(count / _nonzero(total))


def _nonzero(values: Any) -> Any:
    return values + (values == 0)


def count_by_value(values: Array, classes: Array, weights: Array, n: int) -> tuple[Array, Array]:
    """The distinct values in order, and the weight [class, value] of each of the n classes."""
    distinct, which = np.unique(values, return_inverse=True)
    counts = np.bincount(which * n + classes, weights, len(distinct) * n)
    return distinct, counts.reshape(-1, n).T


def either_side(counts: Array) -> tuple[Array, Array]:
    """The counts below and above each gap between neighbouring values."""
    return counts.cumsum(1)[:, :-1], counts[:, ::-1].cumsum(1)[:, -2::-1]


class Splits(NamedTuple):
    """Any number of splits, with their branches in one flat list."""

    counts: Array  # [class, branch]
    owner: Array  # [branch]: the split that it belongs to
    known: Array  # [class, split]: the rows whose value is not missing
    weight: Any  # [split]: all the rows of the split's node

    @classmethod
    def two_way(cls, first: Array, second: Array, weight: Any) -> "Splits":
        each = np.arange(first.shape[1])
        return cls(np.hstack([first, second]), np.hstack([each, each]), first + second, weight)

    def total(self, per_branch: Array) -> Array:
        return np.bincount(self.owner, per_branch, self.known.shape[1])

    def gain(self, impurity: Callable[[Counts], Any] = entropy, before: Any = None) -> Array:
        """Gain(D,a), equations 4.2 and 4.12. With `gini`, the fall in the Gini value.

        `before` is the impurity of the known rows, if the caller has it already.
        """
        before = impurity(self.known) if before is None else before
        known = sum(self.known)
        share = sum(self.counts) / _nonzero(known).take(self.owner)
        remainder = self.total(share * impurity(self.counts))
        return (before - remainder) * (known / self.weight)

    def intrinsic_value(self) -> Array:
        """IV(a), equation 4.4, over the rows whose value is known."""
        known: Any = sum(self.known)
        return 0.0 - self.total(p_log2_p(sum(self.counts), known.take(self.owner)))


def ratio(gain: Array, intrinsic_value: Array) -> Array:
    """Gain_ratio(D,a), equation 4.3. Without gain it is 0, even where IV is 0 too."""
    return np.where(gain > TOLERANCE, gain / _nonzero(intrinsic_value), 0.0)


def gini_index(counts: Array, fall: Array) -> Array:
    """Gini_index(D,a), equation 4.6, in the form that also holds with missing values."""
    index = gini(counts) - fall
    return np.where(index > TOLERANCE, index, 0.0)


def merit(criterion: str, gain: Array, intrinsic_value: Array, usable: Array) -> Array:
    """What each attribute (first axis) is worth: more is better, and -inf cannot be chosen."""
    if criterion == "c45":
        usable = usable & (gain >= average_gain(gain, usable) - TOLERANCE)
    worth = ratio(gain, intrinsic_value) if criterion in ("gain-ratio", "c45") else gain
    return np.where(usable, worth, -np.inf)


def average_gain(gain: Array, usable: Array) -> Any:
    return (gain * usable).sum(0) / _nonzero(usable.sum(0))


def tied_for_best(merit: Array) -> Array:
    return merit >= merit.max(0) - TOLERANCE


def choose(merit: Array, continuous: Array, ties: str, prefer: Sequence[int] = ()) -> Any:
    """The winning attribute. `ties` is one of:

    first, last   of all that tie
    categorical   the last categorical one, or failing that the first continuous one
    source        the same, but the source's `>=` tells categorical ones apart by their last bit
    """
    tied = tied_for_best(merit)
    if ties == "first":
        winner = tied.argmax(0)
    else:
        pool = tied if ties == "last" else (continuous < tied.T).T
        rank = np.where(pool, merit, -np.inf) if ties == "source" else pool
        winner = np.where(pool.any(0), len(rank) - 1 - rank[::-1].argmax(0), tied.argmax(0))
    for attribute in reversed(prefer):
        winner = np.where(tied[attribute], attribute, winner)
    return winner


def majorities(counts: Array) -> Array:
    """Which classes have the most rows. A leaf takes the first of them."""
    return counts >= counts.max(0) * (1 - TOLERANCE)


def is_pure(counts: Array) -> Any:
    return (counts > 0).sum(0) <= 1


def midpoint(low: Any, high: Any) -> Array:
    """The threshold between neighbouring values, equation 4.7: low <= threshold < high."""
    with np.errstate(all="ignore"):
        middle = low / 2 + high / 2  # low + high may overflow
        # As on paper, 0.198 and 0.211 give 0.2045 and not 0.20450000000000002.
        places = 14 - np.floor(np.log10(np.maximum(abs(low), abs(high))))
        tidy = np.round(middle * 10**places) / 10**places + 0.0
    middle = np.where(middle < high, np.maximum(middle, low), low)
    return np.where((places >= 0) & (places <= 22) & (low < tidy) & (tidy < high), tidy, middle)


def cut_cost(criterion: str, rows: int) -> Callable[[Array], Array]:
    """A function for rows × impurity: a quicker way to the best of many two-way cuts.

    It rounds differently from `Splits.gain`, so it only finds the cut, which is then scored.
    """
    if criterion == "gini":
        return lambda counts: sum(counts) - sum(counts * counts) / _nonzero(sum(counts))
    table = p_log2_p(np.arange(rows + 1.0), 1.0)

    def n_log2_n(count: Any) -> Array:
        return p_log2_p(count, 1.0) if count.dtype.kind == "f" else table.take(count)

    def cost(counts: Array) -> Array:
        result = n_log2_n(counts.sum(0))
        for count in counts:
            result -= n_log2_n(count)
        return result

    return cost
