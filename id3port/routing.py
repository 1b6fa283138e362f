"""Sending rows down a tree, all of them a step at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import rules
from .arrays import ranges
from .rules import Array
from .table import MISSING, Column
from .tree import NONE, Tree

_BATCH = 65_536  # rows that go down together


class Stops(NamedTuple):
    """Where rows end: at a leaf, or at a node with no branch for their value.

    A row with a missing value ends in several places, with weights that sum to 1.
    """

    row: Array
    node: Array
    weight: Array


def as_matrix(coded: Sequence[Column]) -> Array:
    """[row, attribute]: numbers and codes, with NaN for a missing value."""
    columns = [
        np.where(column.data == MISSING, np.nan, column.data)
        if not column.continuous and column.missing.any()
        else column.data
        for column in coded
    ]
    return np.array(columns).T


class Router:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.attribute = np.maximum(tree.attribute, 0)
        self.continuous = ~np.isnan(tree.threshold)
        self.binary = tree.equals != NONE
        self.all_continuous = bool((self.continuous | (tree.attribute == NONE)).all())
        self.any_continuous, self.any_binary = self.continuous.any(), self.binary.any()
        # A row that has no branch to take stays where it is. The last branch is never there.
        self.width = max(2, int(tree.branch.max()) + 2 - self.all_continuous)
        keys = tree.parent[1:] * self.width + tree.branch[1:]
        self.by_key = np.argsort(keys) + 1
        self.keys = np.append(keys[self.by_key - 1], np.iinfo(int).max)
        # A little under the mean number of steps that the training rows took.
        self.stride = max(1, int(tree.weight[tree.attribute != NONE].sum() / tree.weight[0] * 0.8))
        self.lookup = None
        if self.width <= 16 or len(tree) * self.width < 1_000_000:
            self.lookup = np.repeat(np.arange(len(tree)), self.width)
            self.lookup[keys] = np.arange(1, len(tree))

    def stops(self, matrix: Array) -> Stops:
        if not matrix.flags.forc:
            matrix = np.ascontiguousarray(matrix)
        parts = []
        for top in range(0, len(matrix), _BATCH):
            parts += self._descend(matrix, np.arange(top, min(top + _BATCH, len(matrix))))
        return Stops(*map(np.concatenate, zip(*parts)))

    def _descend(self, matrix: Array, row: Array) -> list[Stops]:
        cells = matrix.ravel(order="K")
        down, across = (1, len(matrix)) if matrix.flags.f_contiguous else (matrix.shape[1], 1)
        column = self.attribute * across if across > 1 else self.attribute
        has_missing = matrix.dtype.kind == "f" and np.isnan(matrix[row[0] : row[-1] + 1]).any()
        node, weight, start = np.zeros(len(row), np.intp), np.ones(len(row)), row * down
        done: list[Stops] = []
        while len(node):
            # Rows that have arrived are weeded out only now and then, which is quicker.
            for _ in range(1 if has_missing else 3 if done else self.stride):
                before = node
                value = cells.take(column.take(node) + start)
                node = self._step(node, value)
            moving = node != before
            if has_missing:
                lost = np.isnan(value) & (self.tree.attribute[before] != NONE)
                moving |= lost
            at = np.flatnonzero(~moving)
            done.append(Stops(start.take(at) // down, node.take(at), weight.take(at)))
            at = np.flatnonzero(moving & ~lost if has_missing else moving)
            onward = start.take(at), node.take(at), weight.take(at)
            if has_missing:
                shared = self._share_out(start[lost], before[lost], weight[lost])
                onward = tuple(map(np.concatenate, zip(onward, shared)))  # type: ignore[assignment]
            start, node, weight = onward
        return done

    def _step(self, node: Array, value: Array) -> Array:
        tree = self.tree
        if self.any_continuous:
            branch: Array = value > tree.threshold.take(node)
        if not self.all_continuous:
            if value.dtype.kind == "f":
                code = np.fmax(np.fmin(value, self.width - 1), 0).astype(np.intp)
            else:
                code = np.minimum(value, np.intp(self.width - 1))
            if self.any_binary:
                code = np.where(self.binary.take(node), value != tree.equals.take(node), code)
            branch = (
                np.where(self.continuous.take(node), branch, code) if self.any_continuous else code
            )
        elif not self.any_continuous:
            return node
        key = node * self.width + branch
        if self.lookup is not None:
            return self.lookup.take(key)
        at = np.searchsorted(self.keys, key)
        return np.where(self.keys[at] == key, self.by_key.take(at, mode="clip"), node)

    def _share_out(self, start: Array, node: Array, weight: Array) -> tuple[Array, Array, Array]:
        """Down every branch, in proportion to the training rows that took it."""
        first, end = (np.searchsorted(self.keys, each * self.width) for each in (node, node + 1))
        entry = np.repeat(np.arange(len(node)), end - first)
        child = self.by_key[ranges(first, end - first)]
        share = self.tree.weight[child] / self.tree.weight[node[entry]]
        entry, child, share = entry[share > 0], child[share > 0], share[share > 0]
        return start[entry], child, weight[entry] * share


def probabilities(tree: Tree, stops: Stops, rows: int) -> Array:
    """[row, class]"""
    votes = [
        np.bincount(stops.row, stops.weight * each.take(stops.node), rows) for each in tree.shares.T
    ]
    return np.array(votes).T


def classify(tree: Tree, stops: Stops, rows: int) -> Array:
    if len(stops.row) > rows:
        return rules.majorities(probabilities(tree, stops, rows).T).argmax(0)
    labels = np.empty(rows, np.intp)
    labels[stops.row] = tree.label.take(stops.node)
    return labels
