"""Pre- and post-pruning against a validation table (Zhou 4.3).

No split depends on whether another is kept, so both kinds can work on the finished tree.
A validation row with a missing value counts in each branch with that branch's share.
"""

from typing import NamedTuple

import numpy as np

from .options import Growing
from .routing import Router, as_matrix
from .rules import Array
from .table import Table
from .tree import NONE, Tree

SLACK = 1e-9  # of a row: what fractional weights may lose to rounding


class Decision(NamedTuple):
    node: int  # in the unpruned tree
    before: float  # validation rows that the whole tree gets right
    after: float  # the same, after splitting (pre) or pruning (post) this node
    cut: bool


class Pruned(NamedTuple):
    tree: Tree
    decisions: list[Decision]
    right: float


def keeps_split(options: Growing, as_leaf: float, as_split: float) -> bool:
    """Zhou splits, and prunes, only when the accuracy strictly rises."""
    if options.prune == "pre" or options.prune_on_equal:
        return as_split > as_leaf + SLACK
    return as_split > as_leaf - SLACK


def prune(tree: Tree, validation: Table, options: Growing) -> Pruned:
    """Without `options.prune`, this only scores the tree."""
    as_leaf, stopping = _rows_right(tree, validation)
    inner = np.flatnonzero(tree.attribute != NONE)
    parent = tree.parent.tolist()
    decisions = []
    cut = np.zeros(len(tree), bool)
    if options.prune == "pre":
        right = float(as_leaf[0])
        as_split = stopping + np.bincount(tree.parent[1:], as_leaf[1:], len(tree))
        for node in inner[np.argsort(tree.depth[inner], kind="stable")].tolist():
            if node and cut[parent[node]]:
                cut[node] = True
                continue
            cut[node] = not keeps_split(options, as_leaf[node], as_split[node])
            after = right + float(as_split[node] - as_leaf[node])
            decisions.append(Decision(node, right, after, bool(cut[node])))
            right = right if cut[node] else after
        return Pruned(tree.cut(cut), decisions, right)

    right, below = float(stopping.sum()), stopping.tolist()
    for node in np.argsort(-tree.depth, kind="stable").tolist() if options.prune else []:
        if tree.attribute[node] != NONE:
            cut[node] = not keeps_split(options, as_leaf[node], below[node])
            after = right + float(as_leaf[node] - below[node])
            decisions.append(Decision(node, right, after, bool(cut[node])))
            if cut[node]:
                right, below[node] = after, as_leaf[node]
        below[parent[node]] += below[node] if node else 0
    return Pruned(tree.cut(cut), decisions, right)


def _rows_right(tree: Tree, validation: Table) -> tuple[Array, Array]:
    """The rows of each node's class: of all that reach the node, and of those that stop there."""
    stops = Router(tree).stops(as_matrix(validation.columns))
    classes = len(tree.classes) + 1  # one more, for classes that training never saw
    truth = np.minimum(validation.target.data[stops.row], classes - 1)
    counts = np.bincount(stops.node * classes + truth, stops.weight, len(tree) * classes)
    counts = counts.reshape(len(tree), classes)
    own = np.arange(len(tree)), tree.label
    stopping = counts[own]
    by_depth = np.split(np.argsort(tree.depth), np.cumsum(np.bincount(tree.depth))[:-1])
    for nodes in by_depth[:0:-1]:
        np.add.at(counts, tree.parent[nodes], counts[nodes])
    return counts[own], stopping
