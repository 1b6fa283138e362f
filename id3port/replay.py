"""One node at a time: the rows that reach it, and every split that it could make.

`steps` replays a finished tree this way, and `check` a student's.
"""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from . import rules
from .node import Node
from .options import Growing
from .rules import TOLERANCE, Array, Splits
from .table import MISSING, Table
from .tree import NONE, Tree

KNOWN = "known"  # a test that every row with a value passes
_OPERATORS = {
    "=": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt,
    "<": operator.lt, ">=": operator.ge, KNOWN: lambda values, _: values == values,
}  # fmt: skip
OPPOSITE = {"=": "!=", "!=": "=", "<=": ">", ">": "<=", "<": ">=", ">=": "<"}
_REMEMBERED_CELLS = 30_000  # in larger tables, places are forgotten once they are left


class Test(NamedTuple):
    """The condition on a branch."""

    attribute: int
    operator: str
    operand: float = 0  # a threshold, or a value's code

    def passes(self, values: Array) -> Array:
        return _OPERATORS[self.operator](values, self.operand)

    def opposite(self) -> "Test":
        return self._replace(operator=OPPOSITE[self.operator])

    def node(self, table: Table) -> Node:
        column = table.columns[self.attribute]
        if column.continuous:
            return Node(None, column.name, self.operator, threshold=float(self.operand))
        value = column.categories[int(self.operand)]
        if self.operator == "=":
            return Node(None, column.name, value)
        return Node(None, column.name, self.operator, equals=value)

    def text(self, table: Table) -> str:
        """纹理=清晰, or 密度<=0.3815."""
        name = table.columns[self.attribute].name
        return f"{name}!=?" if self.operator == KNOWN else name + "".join(self.node(table).test)


def test_into(tree: Tree, node: int) -> Test:
    parent, branch = tree.parent[node], int(tree.branch[node])
    attribute = int(tree.attribute[parent])
    if tree.attributes[attribute].continuous:
        return Test(attribute, ("<=", ">")[branch], float(tree.threshold[parent]))
    if tree.equals[parent] != NONE:
        return Test(attribute, ("=", "!=")[branch], int(tree.equals[parent]))
    return Test(attribute, "=", branch)


@dataclass(eq=False)
class Rows:
    table: Table
    index: Array
    weight: Array

    @classmethod
    def all_of(cls, table: Table) -> Self:
        return cls(table, np.arange(len(table)), np.ones(len(table)))

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def classes(self) -> Array:
        return self.table.target.data.take(self.index).astype(np.intp)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.classes, self.weight, len(self.table.classes)).astype(float)

    def values(self, attribute: int) -> tuple[Array, Array]:
        """Each row's value, and whether it has one."""
        column = self.table.columns[attribute]
        values = column.data.take(self.index)
        return values, values == values if column.continuous else values != MISSING

    def where(self, test: Test, share: float = 0) -> "Rows":
        """The rows that pass, and `share` of each row without a value."""
        values, known = self.values(test.attribute)
        weight = self.weight * np.where(known, test.passes(values), share)
        kept = np.flatnonzero(weight)
        return Rows(self.table, self.index.take(kept), weight.take(kept))

    def by_value(self, attribute: int) -> tuple[Array, Array]:
        """The values that are present, and the weight [class, value]."""
        values, known = self.values(attribute)
        classes = len(self.table.classes)
        return rules.count_by_value(values[known], self.classes[known], self.weight[known], classes)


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


class Ranking(NamedTuple):
    """Each is an array [attribute], but for `good`, which goes by split."""

    best: Array  # its best split
    usable: Array
    merit: Array
    tied: Array
    good: Array  # is it a right choice?


class Trail(NamedTuple):
    test: Test
    above: "Trail | None"


@dataclass(eq=False)
class Place:
    """A node of any tree, right or wrong, known by the tests that lead to it."""

    rows: Rows
    options: Growing
    held: Rows | None = None  # validation rows
    used: frozenset[int] = frozenset()  # attributes that may not be split on again
    depth: int = 0
    trail: Trail | None = None
    _children: dict[Test, "Place"] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        return self.rows.table

    def path(self) -> list[Test]:
        tests, trail = [], self.trail
        while trail:
            tests.append(trail.test)
            trail = trail.above
        return tests[::-1]

    def child(self, test: Test) -> "Place":
        if test in self._children:
            return self._children[test]
        values, known = self.rows.values(test.attribute)
        share = 0.0
        if known.any() and test.operator != KNOWN:
            weight = self.rows.weight * known
            share = weight[test.passes(values)].sum() / weight.sum()
        spent = test.operator == "=" and not self.options.binary
        child = Place(
            self.rows.where(test, share),
            self.options,
            None if self.held is None else self.held.where(test, share),
            self.used | {test.attribute} if spent else self.used,
            self.depth + 1,
            Trail(test, self.trail),
        )
        if len(self.table) * len(self.table.columns) <= _REMEMBERED_CELLS:
            self._children[test] = child
        return child

    @cached_property
    def majorities(self) -> list[int]:
        return np.flatnonzero(rules.majorities(self.rows.counts)).tolist()

    @property
    def labels(self) -> list[int]:
        """The classes that a leaf here may take."""
        return self.majorities[: 1 if self.options.convention else None]

    @cached_property
    def entropy(self) -> float:
        return float(rules.entropy(self.rows.counts.tolist()))

    @cached_property
    def gini(self) -> float:
        return float(rules.gini(self.rows.counts.tolist()))

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.rows, self.options.binary)

    def rank(
        self, criterion: str, worth: Array | None = None, barred: Array | None = None
    ) -> Ranking:
        """`worth` and `barred` are there to replay mistakes."""
        found = self.candidates
        worth = found.worth(criterion) if worth is None else worth
        best = found.best(worth)
        two_way = self.table.kinds | self.options.binary
        usable = (found.branches[best] > two_way) & (worth[best] > -np.inf)
        usable[list(self.used)] = False
        if barred is not None:
            usable &= ~barred
        spread = found.intrinsic_value[best] if SCORES[criterion] == "gain_ratio" else best
        merit = rules.merit(criterion, np.where(usable, worth[best], 0), spread, usable)
        tied = rules.tied_for_best(merit) & usable
        return Ranking(
            best, usable, merit, tied, found.as_good_as_any(worth) & tied[found.attribute]
        )

    @cached_property
    def ranking(self) -> Ranking:
        return self.rank(self.options.criterion)

    @cached_property
    def winner(self) -> int:
        """The attribute that the options' tie rule takes."""
        rule, merit = self.options.tie_rule(self.table), self.ranking.merit
        if rule == "source":  # it sees the last bit, which only whole counts reproduce
            counts, owner, known, weight = self.candidates.splits
            exact = Splits(counts.astype(int), owner, known.astype(int), weight).gain()
            merit = np.where(self.ranking.usable, exact[self.ranking.best], -np.inf)
        return int(rules.choose(merit, self.table.kinds, rule, self.options.preferred(self.table)))

    @property
    def ties_are_settled(self) -> bool:
        """Do the options name a rule that decides here?"""
        preferred = self.ranking.tied[self.options.preferred(self.table)].any()
        return bool(self.options.convention or self.options.ties or preferred)

    @cached_property
    def allowed(self) -> Array:
        """[split]: may the node take it?"""
        if self.options.convention:
            return np.arange(len(self.ranking.good)) == self.ranking.best[self.winner]
        if self.ties_are_settled:
            return self.ranking.good & (self.candidates.attribute == self.winner)
        return self.ranking.good

    @cached_property
    def stop(self) -> str | None:
        """Why growth must end here, if it must. The node limit and pruning are not local."""
        if not len(self.rows):
            return "empty"
        if rules.is_pure(self.rows.counts):
            return "pure"
        if self.options.too_deep(self.depth):
            return "max-depth"
        if self.options.too_few(self.rows.counts.sum()):
            return "min-rows"
        if not (self.ranking.usable & (self.candidates.branches[self.ranking.best] > 1)).any():
            return "alike"
        return "min-gain" if self.options.too_weak(self.ranking.merit.max()) else None

    def tests(self, split: int) -> list[Test]:
        """The branches of a candidate that have rows."""
        if first := self.candidates.test(split):
            return [first, first.opposite()]
        attribute = int(self.candidates.attribute[split])
        return [Test(attribute, "=", code) for code in self.candidates.values[attribute].tolist()]

    def split_name(self, split: int, test: Test | None = None) -> str:
        """纹理, or 密度 ≤ 0.3815. `test` stands in for the split's own."""
        test = test or self.candidates.test(split)
        name = self.table.names[self.candidates.attribute[split]]
        return test.node(self.table).condition() if test else name


def replay(tree: Tree, root: Place, depth: float = np.inf) -> Iterator[tuple[int, Place]]:
    """The place of each node down to a depth, depth-first."""
    above: list[Place] = []
    for node in np.flatnonzero(tree.depth <= depth).tolist():
        del above[tree.depth[node] :]
        above.append(above[-1].child(test_into(tree, node)) if node else root)
        yield node, above[-1]
