"""A tree as linked nodes, with the fields of the MATLAB source's struct."""

from dataclasses import dataclass
from typing import Any

from .text import spell


@dataclass(slots=True, repr=False)
class Node:
    """None stands where MATLAB has []."""

    value: Any = None  # a leaf's class
    name: Any = None  # the attribute that the parent splits on
    branch: Any = None  # its value here; "<=" or ">" with `threshold`; "=" or "!=" with `equals`
    children: list["Node"] | None = None
    threshold: float | None = None
    equals: Any = None
    empty: bool = False  # no training row takes this branch

    def __repr__(self) -> str:
        below = f"{len(self.children)} children" if self.children else f"value={self.value!r}"
        return f"Node(name={self.name!r}, branch={self.branch!r}, {below})"

    @property
    def two_way(self) -> bool:
        return self.threshold is not None or self.equals is not None

    @property
    def test(self) -> tuple[str, str]:
        """The operator and the operand that lead here from the parent."""
        operand = self.equals if self.threshold is None else self.threshold
        return ("=", spell(self.branch)) if operand is None else (self.branch, spell(operand))

    def condition(self) -> str:
        """纹理 = 清晰, or 密度 ≤ 0.3815."""
        operator, operand = self.test
        return f"{spell(self.name)} {SIGNS[operator]} {operand}"

    def edge(self) -> str:
        """The condition without the attribute's name: 清晰, or ≤ 0.3815."""
        operator, operand = self.test
        return f"{SIGNS[operator]} {operand}" if self.two_way else operand

    def question(self) -> str:
        """What the parent asks, as the book writes it: 纹理=? or 密度<=0.3815?"""
        operator, operand = self.test
        if not self.two_way:
            return f"{spell(self.name)}=?"
        return f"{spell(self.name)}{_ASKED.get(operator, operator)}{operand}?"

    def reply(self, yes: str, no: str) -> str:
        """This branch's answer to the question."""
        if not self.two_way:
            return spell(self.branch)
        return no if self.branch in _ASKED else yes

    def adopt(self, child: "Node") -> "Node":
        if self.children is None:
            self.children = []
        self.children.append(child)
        return child


SIGNS = {"=": "=", "!=": "≠", "<=": "≤", ">": ">", "<": "<", ">=": "≥"}
_ASKED = {">": "<=", ">=": "<", "!=": "="}


def walk(root: Node) -> list[tuple[Node, int]]:
    """Every node, depth-first, with the position of its parent in the list (-1 for the root)."""
    found: list[tuple[Node, int]] = []
    stack = [(root, -1)]
    while stack:
        node, parent = stack.pop()
        stack.extend((child, len(found)) for child in reversed(node.children or []))
        found.append((node, parent))
    return found
