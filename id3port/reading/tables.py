"""The one reading path behind every command."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..table import (
    Column,
    Columns,
    Table,
    check_class_count,
    find_columns,
    loose,
)
from ..text import plural
from .cells import EMPTY, Cells, Sheet
from .columns import Coder
from .frame import Frame, find_frame
from .headers import CLASS_HEADING
from .ids import counts_up, is_id
from .notes import describe_reading
from .sources import blaming, is_path, name_of, open_sheet


@dataclass(frozen=True)
class Reading:
    """How to read a table. docs/tables.md explains each option."""

    sheet: int | str | None = None
    range: str | None = None
    features: Any = None
    header: bool | None = None
    encoding: str | None = None
    label: str | int | None = None
    ignore: Columns = None
    keep_id: bool = False
    continuous: Columns = None
    categorical: Columns = None
    missing: str | Sequence[str] | None = None
    case: str | None = None

    def coder(self, sheet: Sheet, frame: Frame) -> Coder:
        if self.case not in (None, "merge", "keep"):
            raise InputError(f"--case is merge or keep, not {self.case}")
        marks = self.missing
        if isinstance(marks, str | int | float):
            marks = re.split("[,，]", str(marks))
        return Coder(frame.lines, marks, self.case, sheet.comma_is_decimal)


def readcell(
    path: Any, sheet: int | str | None = None, range: str | None = None, encoding: str | None = None
) -> list[list[Any]]:
    """The rows of a file as text and numbers, with None for an empty cell. Sheets count from 1.

    As in MATLAB, a header and an id column come too. Wholly empty rows and columns do not.
    """
    with blaming(name_of(path)):
        found = open_sheet(path, sheet, range, encoding)
    columns = [cells for cells in found.columns if (cells.word != EMPTY).any()]
    rows = zip(*(cells.tolist() for cells in columns))
    header: list[list[Any]] = [found.names] if found.names else []
    return header + [list(row) for row in rows if row.count(None) < len(row)]


def read_table(source: Any, **options: Any) -> Table:
    """A training table from a file, "-", a built-in name, rows, an array or a DataFrame.

    The options are the fields of `Reading`. The table's `notes` say how it was read.
    """
    how = Reading(**options)
    if isinstance(source, Table):
        if how != Reading():
            raise InputError("this table has been read already: give the options to read_table")
        return source
    features = read_features(how.features)
    with blaming(name_of(source)):
        sheet = open_sheet(source, how.sheet, how.range, how.encoding)
        frame = find_frame(sheet, how.header, features)
        return _training_table(name_of(source), sheet, frame, features, how)


def read_features(features: Any) -> list[str]:
    if features is None:
        return []
    if not is_path(features):
        return [str(name).strip() for name in features]
    rows = [[str(cell) for cell in row if cell is not None] for row in readcell(features)]
    if len(rows) > 1 and max(map(len, rows)) > 1:
        raise InputError(f"{name_of(features)}: --features takes one row or one column of names")
    return [name for row in rows for name in row]


def _training_table(
    source: str, sheet: Sheet, frame: Frame, features: list[str], how: Reading
) -> Table:
    # Columns go by their position in the file, as they do in the options.
    left = sheet.corner[1]
    cells = {left + position: column for position, column in zip(frame.positions, frame.columns)}
    if len(cells) < 2:
        raise InputError(
            "this is not a table: it has one column, and a table needs attributes and a class. "
            "Separate the cells with commas, semicolons, tabs or blanks"
        )
    headings: dict[int, str | None] = dict.fromkeys(cells)
    headings.update(zip(cells, frame.headings or ()))
    if features:
        headings.update(_place_features(features, cells, how.label))
    header = [""] * (max(cells) + 1)
    for position, heading in headings.items():
        header[position] = heading or f"x{position + 1}"

    ignored = find_columns(how.ignore, header, "--ignore")
    kinds = {left + position: kind for position, kind in sheet.continuous.items()}
    named = named_kinds(how.continuous, how.categorical, header)
    kinds.update(named)
    labels = find_columns(None if how.label is None else [how.label], header, "--label")
    kept = [position for position in cells if position not in ignored or position in labels]
    refuse_twins([position for position in kept if headings[position]], header)

    ids: list[int] = []
    for index, position in enumerate(kept):
        # A last column is the class unless its heading says that it holds ids.
        is_class = position in (labels or [kept[-1]] * (len(kept) - len(ids) < 3))
        leading = index == len(ids) and (not ids or headings[position] is not None)
        spoken_for = is_class or position in named
        if not spoken_for and is_id(cells[position], headings[position], leading, header[position]):
            ids.append(position)
    if how.keep_id:
        kinds.update(dict.fromkeys(ids, False))
    dropped = [] if how.keep_id else ids
    label = labels[0] if labels else _default_label([p for p in kept if p not in ids], header)
    empty = [p for p in kept if p != label and (cells[p].word == EMPTY).all()]
    attributes = [p for p in kept if p != label and p not in dropped and p not in empty]
    if not attributes:
        raise InputError("no attribute is left beside the class. See --ignore and --keep-id")

    coder = how.coder(sheet, frame)
    target = coder.column(header[label], cells[label], continuous=False)
    refuse_unlabelled(target, frame)
    check_class_count(target)
    columns = [coder.column(header[p], cells[p], kinds.get(p)) for p in attributes]
    table = Table(columns, target, source, cells[ids[-1]].text if ids else None, header=header)
    table.id_columns = [header[position] for position in dropped]
    if columns[0].continuous and len(table) > 5 and counts_up(cells[attributes[0]][:1000]):
        coder.notes.append(f"{columns[0].name} counts 1, 2, 3, ... (see --ignore)")
    left_out = [f"{name} (row ids)" for name in table.id_columns] + frame.skipped
    left_out += [header[p] for p in ignored if p != label] + [f"{header[p]} (empty)" for p in empty]
    table.notes = describe_reading(table, sheet, frame, left_out, coder.notes)
    return table


def named_kinds(continuous: Columns, categorical: Columns, header: list[str]) -> dict[int, bool]:
    """The columns whose kind the user has named, and whether each is continuous."""
    named = dict.fromkeys(find_columns(categorical, header, "--categorical"), False)
    for position in find_columns(continuous, header, "--continuous"):
        if named.setdefault(position, True) is False:
            raise InputError(f"{header[position]} is both --continuous and --categorical")
    return named


def _place_features(
    features: list[str], cells: dict[int, Cells], label: str | int | None
) -> dict[int, str]:
    """Names may cover every column, or leave out the class and a leading id column."""
    positions = list(cells)
    has_id = len(cells[positions[0]]) > 3 and counts_up(cells[positions[0]])
    if len(features) < len(positions) - 1 and has_id:
        del positions[0]
    if len(features) == len(positions) - 1:
        at = int(str(label).lstrip("x")) - 1 if re.fullmatch(r"x?\d+", str(label)) else None
        if at is None and has_id and CLASS_HEADING.fullmatch(features[-1]):
            at = positions[0]
        positions.remove(at if at in positions else positions[-1])
    if len(features) != len(positions):
        raise InputError(
            f"--features gives {plural(len(features), 'name')}, but the table has "
            f"{plural(len(cells) - 1, 'column')} beside the class"
        )
    return dict(zip(positions, features))


def refuse_twins(positions: list[int], header: list[str]) -> None:
    first: dict[str, int] = {}
    for position in positions:
        if first.setdefault(header[position], position) != position:
            raise InputError(
                f"columns {first[header[position]] + 1} and {position + 1} have the duplicate "
                f"name {header[position]}. Rename one, or say --ignore {position + 1}; if that "
                "row is not a header, say --no-header"
            )


def _default_label(positions: list[int], header: list[str]) -> int:
    if not positions:
        raise InputError("no column is left for the class. See --ignore")
    last = header[positions[-1]]
    if not any(map(CLASS_HEADING.fullmatch, [last, *re.split(r"[\W_]+", last)])):
        for position in positions[:-1]:
            name = header[position]
            kind_first = position == positions[0] and loose(name) in ("type", "category", "species")
            if CLASS_HEADING.fullmatch(name) or kind_first:
                raise InputError(
                    f"column {position + 1} is headed {name}, but the class is taken from the "
                    f"last column, {last}. Say --label {name} or --label {last}"
                )
    return positions[-1]


def refuse_unlabelled(target: Column, frame: Frame) -> None:
    for row in np.flatnonzero(target.missing)[:1]:
        raise InputError(
            f"row {frame.lines[row]} has no class in column {target.name}. Fill it in, leave the "
            "row out with --range, or see --label, --ignore and --missing"
        )
