"""What a figure shows, before anything is measured."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import MAX_DRAWN_LEAVES, InputError
from ..exports import facts
from ..layout import treelayout
from ..node import Node, walk
from ..options import Showing
from ..rules import Array
from ..text import Wording, one_line, spell
from ..tree import Tree

READABLE_LEAVES = 100
_READABLE_LEVELS = 100


@dataclass
class Spot:
    """One node of a figure."""

    parent: int
    label: str
    edge: str
    colour: int | None = None  # a leaf's class, by number
    empty: bool = False
    cut_off: bool = False
    marked: bool = False


@dataclass
class Sketch:
    spots: list[Spot]
    book: bool = False
    title: str = ""
    caption: str = ""
    height: int = field(init=False)
    xy: Array = field(init=False)  # [node, 2]

    def __post_init__(self) -> None:
        parents = [spot.parent for spot in self.spots]
        x, y, self.height = treelayout([parent + 1 for parent in parents])
        if self.book:
            y = 1 - (_depths(parents) + 0.5) / (self.height + 1)
        self.xy = np.column_stack([x, y])


def sketch_tree(tree: Tree, say: Wording, showing: Showing) -> Sketch:
    def details(index: int) -> list[str]:
        return facts(tree, index, say) if showing.details and tree.weight[index] else []

    return sketch_nodes(tree.nodes[0], say, showing, tree.classes, details)


def sketch_nodes(
    root: Node,
    say: Wording,
    showing: Showing,
    classes: Sequence[str] = (),
    details: Callable[[int], list[str]] = lambda index: [],
    marked: Collection[int] = (),
) -> Sketch:
    """`details` and `marked` go by the nodes' depth-first numbers."""
    nodes, parents = zip(*walk(root))
    depths = _depths(parents)
    limit = _depth_to_draw(depths, np.array([not node.children for node in nodes]), showing)
    drawn = np.flatnonzero(depths <= limit).tolist()
    number = {index: place for place, index in enumerate(drawn)} | {-1: -1}
    colours = {name: colour for colour, name in enumerate(classes)}
    book = showing.style == "book"
    spots = []
    for index, following in zip(drawn, [*drawn[1:], len(nodes)]):
        node, hidden = nodes[index], following - index - 1
        spot = Spot(number[parents[index]], "", "", empty=node.empty, cut_off=hidden > 0)
        spot.marked = any(each in marked for each in range(index, following))
        if node.children:
            first = node.children[0]
            lines = [
                first.question().replace("<=", "≤", first.two_way) if book else spell(first.name)
            ]
        else:
            lines = [say.label(spell(node.value))]
            spot.colour = colours.setdefault(spell(node.value), len(colours))
        lines += [say("(empty)", "(空)")] * node.empty + [f"(+{hidden:,})"] * spot.cut_off
        spot.label = "\n".join(map(one_line, lines + details(index)))
        if index:
            spot.edge = one_line(node.reply(*say.yes_no()) if book else node.edge())
        spots.append(spot)
    caption = say(
        f"drawn to depth {limit} of {depths.max()}; (+n) counts the nodes cut off (--draw-depth)",
        f"共 {depths.max()} 层，只画到第 {limit} 层；(+n) 是略去的结点数，见 --draw-depth",
    )
    return Sketch(spots, book, caption=caption * (len(drawn) < len(nodes)))


def _depths(parents: Sequence[int]) -> Array:
    depths = [-1] * (len(parents) + 1)
    for node, parent in enumerate(parents):
        depths[node] = depths[parent] + 1
    return np.array(depths[:-1])


def _depth_to_draw(depths: Array, is_leaf: Array, showing: Showing) -> int:
    ended = np.bincount(depths, is_leaf).astype(int)
    leaves = np.bincount(depths) + np.cumsum(ended) - ended  # if the tree is cut at each depth
    if showing.draw_depth is None:
        fits = int((leaves[: _READABLE_LEVELS + 1] <= READABLE_LEAVES).sum()) - 1
        return max(fits, int(leaves[:2].max() <= MAX_DRAWN_LEAVES))
    limit = min(showing.draw_depth, len(leaves) - 1)
    if max(leaves[limit], limit) > MAX_DRAWN_LEAVES:
        raise InputError(
            f"a figure holds at most {MAX_DRAWN_LEAVES} leaves or levels, and depth {limit} has "
            f"{leaves[limit]:,} leaves. Lower --draw-depth, or save as .html"
        )
    return limit
