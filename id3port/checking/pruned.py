"""Whether pruning would keep or cut a node, for some choice among the ties.

Scores are validation rows that come out right.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..pruning import keeps_split
from ..replay import Place
from ..rules import Array


def _held(place: Place) -> Array:
    assert place.held is not None
    return place.held.counts


def as_leaf(place: Place) -> list[float]:
    """The score of each class that the node might take."""
    return _held(place)[place.labels].tolist()


def weigh(place: Place, children: Sequence[Place], below: float) -> dict[int, tuple[float, float]]:
    """For each class that the node might take: its score as a leaf, and as a split."""
    stranded = _held(place) - sum(map(_held, children))  # no branch has their value
    return {label: (_held(place)[label], below + stranded[label]) for label in place.labels}


def _right_splits(place: Place) -> Iterator[list[Place]]:
    # Splits with one branch would only be tried in every order.
    good = place.allowed & (
        (place.candidates.branches > 1) | (place.candidates.attribute == place.winner)
    )
    for split in np.flatnonzero(good).tolist():
        yield [place.child(test) for test in place.tests(split)]


def _least(place: Place) -> float:
    """The lowest score that a rightly post-pruned subtree can have."""
    floor, least = min(as_leaf(place)), np.inf
    if place.stop or not _held(place).any():
        return floor
    for children in _right_splits(place):
        scores = weigh(place, children, sum(map(_least, children)))
        least = min(least, *map(max, scores.values()))
        if least <= floor:
            break
    return least


def why_not_cut(place: Place, label: int) -> tuple[float, float] | None:
    """The scores as a leaf and as a split, if every right split here would be kept."""
    scores = None
    for children in _right_splits(place):
        lowest = [min(as_leaf(c)) if place.options.prune == "pre" else _least(c) for c in children]
        scores = weigh(place, children, sum(lowest))[label]
        if not keeps_split(place.options, *scores):
            return None
    return scores
