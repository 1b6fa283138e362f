"""Where MATLAB puts the nodes of a tree. Pure geometry."""

from typing import Any

import numpy as np

from .errors import InputError
from .rules import Array


def treelayout(parent: Any) -> tuple[Array, Array, int]:
    """Coordinates in the unit square, and the height of the tree.

    `parent[i]` is the parent of node i + 1, counted from 1 as in MATLAB; 0 marks a root.
    Leaves are evenly spaced on the bottom row. Every other node stands midway between its
    outermost leaves, one row above its highest child.
    """
    vector = np.ravel(parent)
    count = len(vector)
    if not count or not np.isin(vector, np.arange(count + 1)).all():
        raise InputError("a parent vector holds a node number for each node, and 0 for a root")
    children: list[list[int]] = [[] for _ in range(count + 1)]
    for node, above in enumerate(vector.astype(int).tolist(), 1):
        children[above].append(node)

    depth_first, stack = [], [0]
    while stack:
        depth_first.append(stack.pop())
        stack.extend(reversed(children[depth_first[-1]]))
    if len(depth_first) <= count:
        raise InputError("the parent vector has a cycle: some nodes lead to no root")

    leaves = [node for node in depth_first if not children[node]]
    first, last, height = np.zeros((3, count + 1), int)
    first[leaves] = last[leaves] = np.arange(1, len(leaves) + 1)
    for node in reversed(depth_first):
        if below := children[node]:
            first[node], last[node] = first[below[0]], last[below[-1]]
            height[node] = 1 + height[below].max()
    top = int(height[1:].max())
    dx, dy = 1 / (len(leaves) + 1), 1 / (top + 2)
    return dx * (first + last)[1:] / 2, dy * (height[1:] + 1), top
