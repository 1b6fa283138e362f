"""The condition on a branch, and the rows that meet it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .. import rules
from ..node import Node
from ..rules import Array
from ..table import MISSING, Table

KNOWN = "known"  # a test that every row with a value passes
_OPERATORS: dict[str, Callable[[Array, float], Array]] = {
    "=": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt,
    "<": operator.lt, ">=": operator.ge, KNOWN: lambda values, _: values == values,
}  # fmt: skip
OPPOSITE = {"=": "!=", "!=": "=", "<=": ">", ">": "<=", "<": ">=", ">=": "<"}


class Test(NamedTuple):
    """The condition on a branch."""

    attribute: int
    operator: str
    operand: float = 0  # a threshold, or a value's code

    def passes(self, values: Array) -> Array:
        return _OPERATORS[self.operator](values, self.operand)

    def opposite(self) -> "Test":
        return self._replace(operator=OPPOSITE[self.operator])

    def node(self, table: Table) -> Node:
        column = table.columns[self.attribute]
        if column.continuous:
            return Node(None, column.name, self.operator, threshold=float(self.operand))
        value = column.categories[int(self.operand)]
        if self.operator == "=":
            return Node(None, column.name, value)
        return Node(None, column.name, self.operator, equals=value)

    def text(self, table: Table) -> str:
        """纹理=清晰, or 密度<=0.3815."""
        name = table.columns[self.attribute].name
        return f"{name}!=?" if self.operator == KNOWN else name + "".join(self.node(table).test)


@dataclass(eq=False)
class Rows:
    table: Table
    index: Array
    weight: Array

    @classmethod
    def all_of(cls, table: Table) -> Self:
        return cls(table, np.arange(len(table)), np.ones(len(table)))

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def classes(self) -> Array:
        return self.table.target.data.take(self.index).astype(np.intp)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.classes, self.weight, len(self.table.classes)).astype(float)

    def values(self, attribute: int) -> tuple[Array, Array]:
        """Each row's value, and whether it has one."""
        column = self.table.columns[attribute]
        values = column.data.take(self.index)
        return values, values == values if column.continuous else values != MISSING

    def where(self, test: Test, share: float = 0) -> "Rows":
        """The rows that pass, and `share` of each row without a value."""
        values, known = self.values(test.attribute)
        weight = self.weight * np.where(known, test.passes(values), share)
        kept = np.flatnonzero(weight)
        return Rows(self.table, self.index.take(kept), weight.take(kept))

    def by_value(self, attribute: int) -> tuple[Array, Array]:
        """The values that are present, and the weight [class, value]."""
        values, known = self.values(attribute)
        classes = len(self.table.classes)
        return rules.count_by_value(values[known], self.classes[known], self.weight[known], classes)
