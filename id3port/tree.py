"""A grown tree, as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from . import rules
from .node import Node
from .rules import Array
from .table import Attribute

NONE = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are in depth-first order: node 0 is the root, and a subtree is a run of nodes.

    A leaf has no attribute, score or ties. An empty branch is a leaf whose counts are all zero.
    """

    attributes: Sequence[Attribute]
    target: Attribute
    criterion: str

    parent: Array  # NONE for the root
    branch: Array  # the value's code; in a two-way split 0 for <= and =, 1 for > and !=
    counts: Array  # [node, class]
    attribute: Array  # NONE at a leaf
    threshold: Array  # NaN unless the attribute is continuous
    equals: Array  # the value that a binary split sets apart, otherwise NONE
    score: Array  # gain, gain ratio or Gini index; NaN at a leaf
    tied: Array  # [node, attribute]: is it as good as the winner?

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.categories

    @cached_property
    def weight(self) -> Array:
        return self.counts.sum(1)

    @cached_property
    def shares(self) -> Array:
        """[node, class]: each node's class distribution. An empty branch has its parent's."""
        source = np.where(self.weight > 0, np.arange(len(self)), self.parent)
        return self.counts[source] / self.weight[source, None]

    @cached_property
    def majorities(self) -> Array:
        return rules.majorities(np.ascontiguousarray(self.shares.T))

    @cached_property
    def label(self) -> Array:
        return self.majorities.argmax(0)

    @cached_property
    def used(self) -> list[int]:
        """The attributes that some node splits on."""
        return np.flatnonzero(np.bincount(self.attribute + 1)[1:]).tolist()

    @cached_property
    def depth(self) -> Array:
        depth = [0] * len(self)
        for node, parent in enumerate(self.parent[1:].tolist(), 1):
            depth[node] = depth[parent] + 1
        return np.array(depth)

    @cached_property
    def end(self) -> Array:
        """The subtree of a node runs up to, but not including, its end."""
        end, parent = list(range(1, len(self) + 1)), self.parent.tolist()
        for node in range(len(self) - 1, 0, -1):
            end[parent[node]] = max(end[parent[node]], end[node])
        return np.array(end)

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.end[node]:
            found.append(child)
            child = int(self.end[child])
        return found

    def path(self, node: int) -> list[int]:
        """The nodes that lead here, without the root."""
        path = []
        while node:
            path.append(node)
            node = int(self.parent[node])
        return path[::-1]

    @cached_property
    def nodes(self) -> list[Node]:
        """The same tree as linked nodes, in the same order."""
        attribute, equals = self.attribute.tolist(), self.equals.tolist()
        threshold, classes = self.threshold.tolist(), self.classes
        nodes = [
            Node(classes[label] if split == NONE else None, empty=not weight)
            for split, label, weight in zip(attribute, self.label.tolist(), self.weight.tolist())
        ]
        for node, parent, branch in zip(
            nodes[1:], self.parent[1:].tolist(), self.branch[1:].tolist()
        ):
            split = self.attributes[attribute[parent]]
            node.name = split.name
            if split.values is None:
                node.branch, node.threshold = ("<=", ">")[branch], threshold[parent]
            elif equals[parent] != NONE:
                node.branch, node.equals = ("=", "!=")[branch], split.values[equals[parent]]
            else:
                node.branch = split.values[branch]
            nodes[parent].adopt(node)
        return nodes

    def tied_names(self, node: int) -> list[str]:
        return [each.name for each, is_tied in zip(self.attributes, self.tied[node]) if is_tied]

    def depth_for(self, nodes: int) -> int:
        """How many levels below the root can be shown with so many nodes."""
        return int((np.cumsum(np.bincount(self.depth)) <= nodes).sum()) - 1

    def cut(self, at: Array) -> Self:
        """The tree with the nodes that `at` marks turned into leaves."""
        marked = np.flatnonzero(at)
        opened = np.bincount(marked + 1, minlength=len(self) + 1)
        closed = np.bincount(self.end[marked], minlength=len(self) + 1)
        keep = np.cumsum(opened - closed)[:-1] == 0
        leaves = replace(
            self,
            parent=np.append(np.cumsum(keep) - 1, NONE)[self.parent],
            attribute=np.where(at, NONE, self.attribute),
            threshold=np.where(at, np.nan, self.threshold),
            equals=np.where(at, NONE, self.equals),
            score=np.where(at, np.nan, self.score),
            tied=self.tied & ~at[:, None],
        )
        return replace(self, **{name: getattr(leaves, name)[keep] for name in NODE_ARRAYS})


NODE_ARRAYS = [field.name for field in fields(Tree)][3:]
