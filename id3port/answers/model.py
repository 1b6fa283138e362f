"""An answer, in the table's own codes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import MAX_ANSWER_DEPTH
from ..node import Node
from ..replay import Test
from ..table import Table

TOO_DEEP = f"it is nested deeper than the limit of {MAX_ANSWER_DEPTH:,} levels"


@dataclass(eq=False)
class Doubt:
    """Shared by figures that are about the same rows, where the answer does not say which."""

    clue: str  # the words before them
    values: set[Test]  # the branches that those words name
    has_guess: bool  # their path is the likeliest node; otherwise it is only somewhere above
    splits_on: str = ""  # the attribute that is scored next
    repeats: bool = False  # was one of them given before, for the same rows?


class Claim(NamedTuple):
    """A figure that the answer states."""

    kind: str  # entropy, gini, remainder, threshold, root, or a score of `Candidates`
    value: float
    unit: float  # of its last digit
    text: str  # the number as it was written
    path: tuple[Test, ...] = ()
    attribute: int | None = None
    point: Test | None = None  # the threshold or value, where the answer names one
    line: int = 0
    in_prose: bool = False  # where a path may leave out the nodes above
    doubt: Doubt | None = None
    otherwise: tuple[str, Test | None] | None = None  # a kind and a point that may be meant too


@dataclass(eq=False, slots=True)
class Twig:
    """A node of an answer's tree."""

    test: Test | None = None  # leads here from the parent
    label: int | None = None  # a leaf's class; None is Weka's "null"
    children: list["Twig"] = field(default_factory=list)

    def sprout(self, test: Test) -> "Twig":
        self.children.append(Twig(test))
        return self.children[-1]

    @property
    def tests(self) -> list[Test]:
        return [child.test for child in self.children if child.test]

    @property
    def attribute(self) -> int:
        """What the node splits on."""
        return next(child.test.attribute for child in self.children if child.test)

    def walk(self) -> Iterator[tuple["Twig", int]]:
        """Every node with its depth, depth-first."""
        stack = [(self, 0)]
        while stack:
            twig, depth = stack.pop()
            yield twig, depth
            stack.extend((child, depth + 1) for child in reversed(twig.children))

    def as_node(self, table: Table) -> Node:
        above: list[Node] = []
        for twig, depth in self.walk():
            node = twig.test.node(table) if twig.test else Node()
            if not twig.children:
                node.value = "null" if twig.label is None else table.classes[twig.label]
            above[depth:] = [above[depth - 1].adopt(node) if depth else node]
        return above[0]


@dataclass
class Answer:
    tree: Twig | None = None
    claims: list[Claim] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)  # the numbers of lines that were not checked
    unread: str | None = None  # why a part that seems to matter was not checked
    assumed: list[str] = field(default_factory=list)  # what had to be taken for granted
