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

    def __repr__(self) -> str:
        below = f"{len(self.children)} children" if self.children else f"value={self.value!r}"
        return f"Node(name={self.name!r}, branch={self.branch!r}, {below})"

    @property
    def test(self) -> tuple[str, str]:
        """The operator and the operand that lead here from the parent."""
        operand = self.equals if self.threshold is None else self.threshold
        return ("=", spell(self.branch)) if operand is None else (self.branch, spell(operand))

    def condition(self, gap: str = "") -> str:
        """纹理=清晰, or with a gap 密度 ≤ 0.3815."""
        operator, operand = self.test
        return gap.join([spell(self.name), SIGNS[operator] if gap else operator, operand])

    def adopt(self, child: "Node") -> "Node":
        if self.children is None:
            self.children = []
        self.children.append(child)
        return child


SIGNS = {"=": "=", "!=": "≠", "<=": "≤", ">": ">", "<": "<", ">=": "≥"}


def walk(root: Node) -> list[tuple[Node, int]]:
    """Every node, depth-first, with the position of its parent in the list (-1 for the root)."""
    found: list[tuple[Node, int]] = []
    stack = [(root, -1)]
    while stack:
        node, parent = stack.pop()
        stack.extend((child, len(found)) for child in reversed(node.children or []))
        found.append((node, parent))
    return found
