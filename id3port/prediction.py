"""Classifying a table with a grown tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

import numpy as np

from .output import SHEETS, Result, as_json, write_sheet
from .reading.matching import read_like
from .reading.sources import is_path
from .routing import Router, Stops, as_matrix, classify
from .rules import Array
from .table import MISSING, Column, Table
from .text import Wording, aligned, one_line, plural, some
from .tree import NONE, Tree


def predict(
    router: Router, source: Any, say: Wording, paths: bool, inputs: tuple[Any, ...], reading: Any
) -> "Prediction":
    tree = router.tree
    table = read_like(source, tree.attributes, tree.target, tree.used, **reading)
    # The table may spell its classes as --class-names does.
    shown = {say.label(name): code for code, name in enumerate(tree.classes)}
    strangers = [name for name in table.classes[len(tree.classes) :] if name not in shown]
    codes = shown | {name: code for code, name in enumerate([*tree.classes, *strangers])}
    recode = np.array([*map(codes.get, table.classes), MISSING])
    table.target = Column(table.target.name, (*tree.classes, *strangers), recode[table.target.data])
    inputs += tuple(filter(is_path, [source, reading.get("features")]))
    return Prediction(tree, table, router.stops(as_matrix(table.columns)), say, paths, inputs)


@dataclass(repr=False, eq=False)
class Prediction(Result):
    SAVES = SHEETS

    tree: Tree
    table: Table
    stops: Stops
    wording: Wording
    with_paths: bool
    inputs: tuple[Any, ...]

    def __post_init__(self) -> None:
        self.labels = classify(self.tree, self.stops, len(self.table))
        self.classes = [self.wording.label(name) for name in self.table.classes]
        self.notes = self.table.notes + list(self._remarks())

    @cached_property
    def predictions(self) -> list[str]:
        return np.array(self.classes, object).take(self.labels).tolist()

    @cached_property
    def confusion(self) -> Array:
        """[actual class, predicted class], over the rows that have a class."""
        known, size = ~self.table.target.missing, len(self.tree.classes)
        cells = self.table.target.data[known].astype(int) * size + self.labels[known]
        return np.bincount(cells, minlength=len(self.classes) * size).reshape(-1, size)

    @property
    def accuracy(self) -> float | None:
        """None without a class column."""
        return (
            float(self.confusion.trace() / self.confusion.sum()) if self.confusion.any() else None
        )

    @cached_property
    def paths(self) -> list[str]:
        """The conditions that each row meets. A missing value gives several paths, with weights."""
        nodes, say = self.tree.nodes, self.wording
        ways = {
            stop: " → ".join(nodes[node].condition() for node in self.tree.path(stop))
            or say("root", "根结点")
            for stop in np.unique(self.stops.node).tolist()
        }
        found: list[list[str]] = [[] for _ in range(len(self.table))]
        for row, stop, weight in zip(*(part.tolist() for part in self.stops)):
            found[row].append(ways[stop] + f" ({say.number(weight)})" * (weight < 1))
        return ["; ".join(each) for each in found]

    def _remarks(self) -> Iterator[str]:
        stuck = np.flatnonzero(self.tree.attribute.take(self.stops.node) != NONE)
        if len(stuck):
            cases = []
            for stop in stuck[np.argsort(self.stops.row[stuck])][:5]:
                row = self.stops.row[stop]
                column = self.table.columns[self.tree.attribute[self.stops.node[stop]]]
                cases.append(f"row {self.table.row_id(row)}, {column.name}={column.cell(row)}")
            rows = plural(len(np.unique(self.stops.row[stuck])), "row")
            yield one_line(
                f"{rows} met a node with no branch for an unseen value, and took the majority "
                f"there: {'; '.join(cases)}{'; ...' * (len(stuck) > 5)}"
            )
        if strangers := self.table.classes[len(self.tree.classes) :]:
            yield f"the tree never saw the class {some(strangers)}, so those rows count as wrong"

    def _rows(self, with_attributes: bool) -> list[list[Any]]:
        say, table = self.wording, self.table
        rows = range(len(table))
        columns: list[list[Any]] = [[say("row", "样本"), *map(table.row_id, rows)]]
        for column in table.columns if with_attributes else ():
            if not column.missing.all():
                columns.append([column.name, *column.cells()])
        columns.append([say("predicted", "预测"), *self.predictions])
        if self.confusion.any():
            columns.append([say("actual", "实际"), *map(say.label, table.target.cells())])
        if self.with_paths:
            columns.append([say("path", "路径"), *self.paths])
        return list(map(list, zip(*columns)))

    def lines(self) -> Iterator[str]:
        say, matrix = self.wording, self.confusion
        yield from aligned(self._rows(with_attributes=False))
        if matrix.any():
            yield ""
            yield say("Accuracy: ", "精度：") + say.accuracy(int(matrix.trace()), int(matrix.sum()))
            top = [say("actual \\ predicted", "实际 \\ 预测"), *self.classes[: matrix.shape[1]]]
            body = [[name, *map(str, row)] for name, row in zip(self.classes, matrix.tolist())]
            yield from aligned([top, *body])

    def json_pieces(self) -> Iterable[str]:
        document: dict[str, Any] = {"predictions": self.predictions, "accuracy": self.accuracy}
        if self.confusion.any():
            document |= {"classes": self.classes, "confusion": self.confusion.tolist()}
        if self.with_paths:
            document["paths"] = self.paths
        return as_json(document | {"notes": self.notes})

    def write(self, file: IO[bytes], kind: str) -> None:
        write_sheet(file, kind, self._rows(with_attributes=True))
