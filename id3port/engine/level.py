"""The open nodes of one level, and the rows that reach them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..rules import Array
from ..table import Table


class Matrices:
    """A table's columns, stacked by kind."""

    def __init__(self, table: Table) -> None:
        self.is_continuous = table.kinds
        self.categorical = np.flatnonzero(~self.is_continuous)
        self.continuous = np.flatnonzero(self.is_continuous)
        self.place = np.empty(len(table.columns), int)  # of each attribute in its own matrix
        for kind in self.categorical, self.continuous:
            self.place[kind] = np.arange(len(kind))
        self.value_counts = np.array([len(column.categories) for column in table.columns])
        self.codes = np.array([table.columns[index].data for index in self.categorical])
        self.numbers = np.array([table.columns[index].data for index in self.continuous])
        self.classes = table.target.data.astype(np.min_scalar_type(len(table.classes)))
        self.has_missing = table.has_missing
        self.by_value = np.argsort(self.numbers, axis=-1)  # NaN sorts last
        ascending = np.take_along_axis(self.numbers, self.by_value, -1)
        self.all_distinct: Any = (ascending[..., :-1] < ascending[..., 1:]).all(-1)
        if self.has_missing:
            self.rank = np.argsort(self.by_value, axis=-1)


@dataclass
class Level:
    """An entry is a row in a node. A row whose value was missing has an entry in every branch."""

    ids: Array  # [node]: its place, from left to right, among all the nodes of this depth
    counts: Array  # [class, node]
    unused: Array  # [attribute, node]: may it be split on here?
    row: Array  # [entry]
    node: Array  # [entry]
    weight: Array | None  # [entry]; None in a table without missing values
    sorted_rows: Array  # [continuous attribute, entry]: rows by node, then by value

    @property
    def width(self) -> int:
        return len(self.ids)
