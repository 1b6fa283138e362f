"""Growing a tree level by level."""

from typing import Any, NamedTuple

import numpy as np

from .. import progress, rules
from ..arrays import ranges, renumber
from ..errors import MAX_CELLS, MAX_NODES, MAX_NODES_TIMES_CLASSES, InputError
from ..options import Growing
from ..rules import Array
from ..table import MISSING, Attribute, Table
from ..tree import NONE, Tree
from .level import Level, Matrices
from .search import Search


class Born(NamedTuple):
    """All the nodes of one depth, from left to right."""

    parent: Array  # among the nodes of the depth above
    branch: Array
    counts: Array  # [class, node]


class Chosen(NamedTuple):
    """The split of each open node, with the meanings that `Tree` gives these names."""

    attribute: Array
    threshold: Array
    equals: Array
    score: Array
    tied: Array


def grow_tree(table: Table, options: Growing) -> Tree:
    """The unpruned tree of a table that is in the convention's order."""
    return Growth(table, options).run()


class Growth:
    def __init__(self, table: Table, options: Growing) -> None:
        self.table, self.options = table, options
        self.data = Matrices(table)
        self.search = Search(self.data, options)
        self.tie_rule, self.prefer = options.tie_rule(table), options.preferred(table)
        self.born: list[Born] = []
        self.chosen: list[tuple[Array, Chosen]] = []  # for each depth, the nodes that split
        self.size = 1

    def run(self) -> Tree:
        data, rows = self.data, len(self.table)
        counts = np.bincount(data.classes, minlength=len(self.table.classes))[:, None]
        self.born.append(Born(np.array([NONE]), np.array([NONE]), counts))
        level = Level(
            ids=np.arange(int(self._is_open(counts)[0])),
            counts=counts,
            unused=np.ones((len(data.place), 1), bool),
            row=np.arange(rows),
            node=np.zeros(rows, np.intp),
            weight=np.ones(rows) if data.has_missing else None,
            sorted_rows=data.by_value,
        )
        while level.width:
            progress.report(f"growing: depth {len(self.born):,}, {self.size:,} nodes")
            chosen = self._choose(level)
            splits = chosen.attribute != NONE
            if not splits.any():
                break
            self.chosen.append((level.ids[splits], Chosen(*(part[splits] for part in chosen))))
            level = self._branch(level, chosen)
        return self._assemble()

    def _is_open(self, counts: Array) -> Array:
        deeper = not self.options.too_deep(len(self.born) - 1)
        return deeper & ~rules.is_pure(counts) & ~self.options.too_few(counts.sum(0))

    def _choose(self, level: Level) -> Chosen:
        data, options = self.data, self.options
        scores = self.search.score(level)
        # As in the source, a categorical attribute is a candidate even where it is constant.
        two_way = data.is_continuous | options.binary
        usable = level.unused & (scores.branches > two_way[:, None])
        merit = rules.merit(options.criterion, scores.gain, scores.intrinsic_value, usable)
        winner = rules.choose(merit, data.is_continuous, self.tie_rule, self.prefer)
        at = winner, np.arange(level.width)
        splits = (scores.branches > 1).any(0) & ~options.too_weak(merit[at])

        children = scores.branches[at].astype(int)
        if options.all_branches:
            children = np.where(two_way[winner], 2, data.value_counts[winner])
        if options.max_nodes is not None:
            room = options.max_nodes - self.size
            for node in np.argsort(level.ids):
                splits[node] &= children[node] <= room
                room -= children[node] * splits[node]
        self.size += int(children[splits].sum())
        self._check_size(self.size, len(level.row))

        continuous = data.is_continuous[winner]
        threshold = np.full(level.width, np.nan)
        if continuous.any():
            threshold[continuous] = rules.midpoint(scores.low[at], scores.high[at])[continuous]
        score = np.where(merit[at] > rules.TOLERANCE, merit[at], 0.0)
        if options.criterion == "gini":
            score = rules.gini_index(level.counts, score)
        return Chosen(
            attribute=np.where(splits, winner, NONE),
            threshold=threshold,
            equals=np.where(two_way[winner] > continuous, scores.low[at], NONE).astype(int),
            score=score,
            tied=rules.tied_for_best(merit).T,
        )

    def _check_size(self, nodes: int, entries: int) -> None:
        most = min(MAX_NODES, MAX_NODES_TIMES_CLASSES // len(self.table.classes))
        if nodes > most or entries > max(len(self.table), MAX_CELLS // 10):
            cause = f"the tree outgrows the limit of {most:,} nodes"
            if nodes <= most:
                cause = f"missing values spread the rows over more than {MAX_CELLS // 10:,} places"
            raise InputError(
                f"{self.table.source}: {cause}. Stop it earlier with --min-rows or --max-depth"
                + ", or say --branches present" * self.options.all_branches
            )

    def _branch_of(self, chosen: Chosen, row: Array, node: Array) -> Array:
        """The branch that each entry takes, or MISSING."""
        data = self.data
        continuous = data.is_continuous[chosen.attribute]
        cell = (data.place[chosen.attribute] * len(data.classes)).take(node) + row
        if not continuous.all():
            branch = data.codes.take(cell, mode="clip").astype(np.intp)
            if self.options.binary:
                branch = np.where(branch == MISSING, MISSING, branch != chosen.equals.take(node))
            if not continuous.any():
                return branch
        number = data.numbers.take(cell, mode="clip")
        side = (number > chosen.threshold.take(node)).astype(np.intp)
        if data.has_missing:
            side[np.isnan(number)] = MISSING
        return side if continuous.all() else np.where(continuous.take(node), side, branch)

    def _branch(self, level: Level, chosen: Chosen) -> Level:
        """Send the rows down, record the children, and return those that may split in turn."""
        data, nodes, classes = self.data, level.width, len(level.counts)
        splits = chosen.attribute != NONE
        row, node, weight = level.row, level.node, level.weight
        if not splits.all():
            row, node, weight = _select(splits.take(node), row, node, weight)
        multiway = splits & np.isnan(chosen.threshold) & (chosen.equals == NONE)
        widths = np.where(multiway, data.value_counts[chosen.attribute], 2 * splits)

        # Children are numbered branch by branch, which keeps `sorted_rows` cheap to update.
        branch = self._branch_of(chosen, row, node)
        if weight is not None:
            row, node, weight, branch = self._share_out(row, node, weight, branch, nodes)
        keys = branch * nodes + node
        if self.options.all_branches:
            every = ranges(np.zeros(nodes, int), widths) * nodes + np.repeat(
                np.arange(nodes), widths
            )
            keys = np.concatenate([keys, every])
        keys, child = renumber(keys, int(widths.max()) * nodes)
        child = child[: len(row)]
        child_branch, parent = np.divmod(keys, nodes)
        cell = data.classes.take(row).astype(np.intp) * len(keys) + child
        counts = np.bincount(cell, weight, classes * len(keys)).reshape(classes, -1)

        order = np.argsort(level.ids[parent], kind="stable")
        self.born.append(Born(level.ids[parent[order]], child_branch[order], counts[:, order]))
        ids = np.empty_like(order)
        ids[order] = np.arange(len(order))

        is_open = self._is_open(counts)
        goes_on, parent = is_open.take(child), parent[is_open]
        unused = level.unused.take(parent, axis=1)
        unused[chosen.attribute[parent], np.arange(len(parent))] = ~multiway[parent]
        row, child, weight, branch = _select(goes_on, row, child, weight, branch)
        sorted_rows = level.sorted_rows
        if len(data.continuous) and weight is None:
            sorted_rows = _partition(sorted_rows, row, branch, len(data.classes))
        node = (np.cumsum(is_open) - 1).take(child)
        return Level(ids[is_open], counts[:, is_open], unused, row, node, weight, sorted_rows)

    def _share_out(
        self, row: Array, node: Array, weight: Array, branch: Array, nodes: int
    ) -> tuple[Array, Array, Array, Array]:
        """A row without a value goes down every branch, with that branch's share (Zhou 4.4.2)."""
        known = branch != MISSING
        values = int(branch.max()) + 1
        keys, which = renumber(node[known] * values + branch[known], nodes * values)
        owner, code = np.divmod(keys, values)
        sizes = np.bincount(which, weight[known])
        share = sizes / np.bincount(owner, sizes)[owner]
        branches = np.bincount(owner, minlength=nodes)
        lost = np.flatnonzero(~known)
        copies = branches[node[lost]]
        self._check_size(self.size, len(which) + int(copies.sum()))
        into = ranges((np.cumsum(branches) - branches)[node[lost]], copies)
        entry = np.concatenate([np.flatnonzero(known), np.repeat(lost, copies)])
        weight = weight[entry] * np.concatenate([np.ones(len(which)), share[into]])
        return row[entry], node[entry], weight, np.concatenate([branch[known], code[into]])

    def _assemble(self) -> Tree:
        """Put the nodes in depth-first order."""
        born, total = self.born, self.size
        sizes = [np.ones(len(level.parent), int) for level in born]  # of the subtrees
        for depth in range(len(born) - 1, 0, -1):
            np.add.at(sizes[depth - 1], born[depth].parent, sizes[depth])
        parent, branch = np.full((2, total), NONE)
        counts = np.empty((total, len(born[0].counts)), born[-1].counts.dtype)
        counts[0] = born[0].counts[:, 0]
        splits = Chosen(
            attribute=np.full(total, NONE),
            threshold=np.full(total, np.nan),
            equals=np.full(total, NONE),
            score=np.full(total, np.nan),
            tied=np.zeros((total, len(self.data.place)), bool),
        )
        place = np.array([0])
        for (ids, chosen), level, size in zip(self.chosen, born[1:], sizes[1:]):
            for whole, part in zip(splits, chosen):
                whole[place[ids]] = part
            before = np.cumsum(size) - size
            eldest = np.diff(level.parent, prepend=NONE) != 0
            above = place[level.parent]
            place = above + 1 + before - np.maximum.accumulate(before * eldest)
            parent[place], branch[place], counts[place] = above, level.branch, level.counts.T
        attributes = [Attribute(column.name, column.values) for column in self.table.columns]
        target = Attribute(self.table.target.name, self.table.classes)
        return Tree(attributes, target, self.options.criterion, parent, branch, counts, *splits)


def _select(mask: Array, *arrays: Any) -> list[Any]:
    at = np.flatnonzero(mask)
    return [None if array is None else array.take(at) for array in arrays]


def _partition(sorted_rows: Array, row: Array, branch: Array, rows: int) -> Array:
    """Keep the given rows and group them by branch. They stay sorted, so no sort is repeated."""
    done = int(branch.max(initial=0)) + 1
    branch_of = np.full(rows, done, np.min_scalar_type(done))
    branch_of[row] = branch
    result = np.empty((len(sorted_rows), len(row)), sorted_rows.dtype)
    step = max(1, 100_000 // sorted_rows.shape[1])
    for start in range(0, len(sorted_rows), step):
        block, out = sorted_rows[start : start + step], result[start : start + step]
        side = branch_of.take(block)
        if done <= 2:
            parts = [block.take(np.flatnonzero(side == each)) for each in range(done)]
            np.concatenate([part.reshape(len(block), -1) for part in parts], 1, out=out)
        else:
            out[:] = np.take_along_axis(block, side.argsort(kind="stable")[:, : len(row)], 1)
    return result
