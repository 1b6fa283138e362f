"""Files, standard input and Python objects → a sheet of cells."""

import io
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import examples
from ..arrays import transposed
from ..errors import MAX_FILE_BYTES, InputError
from ..table import find_name
from ..text import some
from . import matfile
from .cells import Cells, Sheet, check_size, sheet_of_rows
from .text import read_text


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def name_of(source: Any) -> str:
    if not is_path(source):
        return "the table"
    return "standard input" if source == "-" else os.fspath(source)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_bytes(path: Any, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path != "-" and os.path.getsize(path) > limit:
            raw = None
        else:
            with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
                raw = file.read()
    except FileNotFoundError:
        raise InputError("there is no such file") from None
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror
        raise InputError(f"cannot read it: {cause}. If it is open in Excel, close it") from None
    if raw is None or len(raw) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 10**6} MB")
    if not raw or raw.isspace():
        raise InputError("the file is empty")
    return raw


def open_sheet(
    source: Any,
    sheet: int | str | None = None,
    range: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    if not is_path(source):
        found = _from_python(source)
    else:
        if source != "-" and not os.path.isfile(source):
            if source in examples.CREDITS:
                source, encoding = examples.path(source), "utf_8"
            elif not os.path.exists(source) and not Path(source).suffix:
                raise InputError("there is no such file or built-in table: see `id3port examples`")
        raw = read_bytes(source)
        if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            found = _from_workbook(raw, sheet)
        elif matfile.is_mat(raw):
            found = _from_mat(raw, sheet)
        elif sheet not in (None, 1, "1"):
            raise InputError(f"this is a text file, so it has no sheet {sheet}")
        else:
            found = read_text(raw, encoding)
    return _crop(found, range) if range else found


def _pick(wanted: int | str | None, names: list[str], noun: str) -> tuple[str, list[str]]:
    """The sheet or variable to read, and the words for it in the notes."""
    index = find_name(wanted, names) if isinstance(wanted, str) else None
    if index is None:
        position = str(1 if wanted is None else wanted)
        if not (position.isdecimal() and 1 <= int(position) <= len(names)):
            listed = some([f"{number} {name}" for number, name in enumerate(names, 1)], 20)
            raise InputError(f"there is no {noun} {position}. --sheet takes one of: {listed}")
        index = int(position) - 1
    others = names[:index] + names[index + 1 :]
    besides = f"; other {noun}s: {some(others)}" if others else ""
    return names[index], [f"{noun} {names[index]}{besides}"]


def _from_workbook(raw: bytes, wanted: int | str | None) -> Sheet:
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        if raw.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
            if sum(part.file_size for part in parts) > 2 * MAX_FILE_BYTES:
                raise InputError("the workbook unpacks to more than 1 GB. Save the table as CSV")
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        name, details = _pick(wanted, book.sheet_names, "sheet")
        page = book.get_sheet_by_name(name, load_merged_cells=False)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError) as error:
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in raw:
            raise InputError("the workbook is encrypted. Save it without a password") from None
        if "limit" in str(error):
            raise InputError(
                "the sheet spans more cells than the limit. A stray cell may lie far from the "
                "table: find it with Ctrl+End and delete it"
            ) from None
        raise InputError(
            f"this is not a workbook, or it is damaged or cut off ({error}). Save it again"
        ) from None
    if page.start is None:
        raise InputError(f"there are no rows in {details[0]}. Choose one with --sheet")
    check_size(page.height, page.width)
    sheet = sheet_of_rows(
        [str(cell).upper() if type(cell) is bool else cell for cell in row]
        for row in page.to_python()
    )
    return replace(sheet, lengths=None, details=details, corner=page.start)


def _from_mat(raw: bytes, wanted: int | str | None) -> Sheet:
    variables = matfile.load_mat(raw)
    grids = [
        name
        for name, value in variables.items()
        if type(value) is np.ndarray and value.ndim == 2 and value.dtype.kind in "Obiuf"
    ]
    tables = [name for name in grids if min(variables[name].shape) > 1] or grids
    if not tables or (len(tables) > 1 and wanted is None):
        raise InputError(
            f"it holds {matfile.describe(variables)}. Save the table as a cell array or a "
            "matrix, and if there are several, name it with --sheet"
        )
    name, details = _pick(wanted, grids if wanted else tables, "variable")
    grid = variables[name]
    if grid.dtype == object:
        grid = [[matfile.scalar(cell) for cell in row] for row in grid]
    return replace(_from_python(grid), details=details)


def _from_python(data: Any) -> Sheet:
    if hasattr(data, "iloc") and data.ndim == 2:
        check_size(*data.shape)
        sheet = Sheet([_from_series(column) for _, column in data.items()])
        if list(data.columns) != list(np.arange(data.shape[1])):
            sheet.names = [str(name) for name in data.columns]
        return sheet
    if isinstance(data, np.ndarray) and data.ndim == 2:
        check_size(*data.shape)
        if data.dtype.kind in "iuf":
            return Sheet([Cells.of_numbers(cells) for cells in transposed(data)], header=False)
        return sheet_of_rows(row.tolist() for row in np.asarray(data))
    if isinstance(data, Mapping) or not hasattr(data, "__iter__"):
        raise InputError(f"expected a file, rows, an array or a DataFrame, not {data!r:.40}")
    rows = list(data)
    if not all(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, rows))):
        raise InputError("expected a list of rows, each of them a list of cells")
    return sheet_of_rows(rows)


def _from_series(series: Any) -> Cells:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
        return Cells.of_numbers(series.to_numpy())
    codes, distinct = series.factorize()  # -1, the last row below, marks a missing cell
    return sheet_of_rows(zip([*distinct.tolist(), None])).columns[0][codes]


def _crop(sheet: Sheet, area: str) -> Sheet:
    found = re.fullmatch(r"([A-Z]+)(\d*)[:：]([A-Z]+)(\d*)", area.upper().replace("$", "").strip())
    if not found:
        raise InputError(f"--range looks like A1:G18, not {area}")
    above, beside = sheet.corner
    top, bottom = max(int(found[2] or 1) - 1 - above, 0), int(found[4] or sys.maxsize) - above
    left, right = max(_column_number(found[1]) - 1 - beside, 0), _column_number(found[3]) - beside
    rows, columns = slice(top, max(bottom, 0)), slice(left, max(right, 0))
    return replace(
        sheet,
        columns=[cells[rows] for cells in sheet.columns[columns]],
        lengths=None if sheet.lengths is None else sheet.lengths[rows] - left,
        names=sheet.names and sheet.names[columns],
        continuous={index - left: kind for index, kind in sheet.continuous.items()},
        corner=(above + top, beside + left),
        details=[*sheet.details, f"range {area}"],
    )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
