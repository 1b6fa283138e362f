"""How the branches of an answer's node part the rows that reach it."""

from typing import NamedTuple

import numpy as np

from ..answers.model import Twig
from ..replay import Place, Test


class Parting(NamedTuple):
    attribute: int
    groups: list[tuple[int, ...]]  # for each branch, which of the values present take it
    values: int  # how many are present
    split: int | None  # the candidate that it amounts to, if any


def parting(twig: Twig, place: Place) -> Parting:
    tests, attribute = twig.tests, twig.attribute
    values = place.candidates.values[attribute]
    position = {value: (at,) for at, value in enumerate(values.tolist())}
    groups = [
        position.get(test.operand, ())
        if test.operator == "="
        else tuple(np.flatnonzero(test.passes(values)).tolist())
        for test in tests
    ]
    split: int | None = int(place.candidates.first[attribute])
    if place.table.kinds[attribute]:
        split = candidate_at(place, min(tests, key=lambda test: test.operator[0] != "<"))
    elif place.options.binary and len(values) > 2:
        singles = [test for test, group in zip(tests, groups) if len(group) == 1]
        apart = singles or [test for test in tests if test.operator == "!="]
        split = candidate_at(place, apart[0]) if len(apart) == 1 else None
    elif max(map(len, groups)) > 1:
        split = None
    return Parting(attribute, groups, len(values), split)


def candidate_at(place: Place, test: Test) -> int | None:
    """The two-way candidate that parts the rows as the test does."""
    found = place.candidates
    values, first = found.values[test.attribute], int(found.first[test.attribute])
    if not place.table.kinds[test.attribute]:
        at = np.flatnonzero(values == test.operand)
        return first + int(at[0]) if len(at) else None
    below = int((test if test.operator[0] == "<" else test.opposite()).passes(values).sum())
    return first + below - 1 if 0 < below < len(values) else None


def on_paper(test: Test, place: Place, split: int | None) -> Test:
    """The test with the midpoint in place of the answer's own threshold."""
    midpoint = None if split is None else place.candidates.test(split)
    if midpoint is None or not place.table.kinds[test.attribute]:
        return test
    return midpoint if test.operator[0] == "<" else midpoint.opposite()
