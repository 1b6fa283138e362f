"""A node of any tree, and what the rules say must happen there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import rules
from ..options import Growing
from ..rules import Array, Splits
from ..table import Table
from ..tree import NONE, Tree
from .candidates import SCORES, Candidates
from .subsets import KNOWN, Rows, Test

_REMEMBERED_CELLS = 30_000  # in larger tables, places are forgotten once they are left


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


def _test_into(tree: Tree, node: int) -> Test:
    parent, branch = tree.parent[node], int(tree.branch[node])
    attribute = int(tree.attribute[parent])
    if tree.attributes[attribute].continuous:
        return Test(attribute, ("<=", ">")[branch], float(tree.threshold[parent]))
    if tree.equals[parent] != NONE:
        return Test(attribute, ("=", "!=")[branch], int(tree.equals[parent]))
    return Test(attribute, "=", branch)


def replay(tree: Tree, root: Place, depth: float = np.inf) -> Iterator[tuple[int, Place]]:
    """The place of each node down to a depth, depth-first."""
    above: list[Place] = []
    for node in np.flatnonzero(tree.depth <= depth).tolist():
        del above[tree.depth[node] :]
        above.append(above[-1].child(_test_into(tree, node)) if node else root)
        yield node, above[-1]
