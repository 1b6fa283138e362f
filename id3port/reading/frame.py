"""Where the table lies in a sheet, and whether its first row is a header."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..rules import Array
from ..table import loose
from ..text import plural
from .cells import EMPTY, NUMBER, Cells, Sheet
from .columns import DEFAULT_MARKS
from .ids import counts_up, is_id_name

CLASS_HEADING = re.compile(
    r"(?i)class(es|ification)?|(class.?)?labels?|target|类别|類別|分类|类标|类标号|"
    r"(类别?|分类)?(标签|标记)|標籤|(是否)?好瓜"
)
_SURE = 3.0  # log odds that settle a question


@dataclass
class Frame:
    """The table's own rows and columns."""

    columns: list[Cells]
    headings: list[str] | None
    positions: list[int]  # of each column in the sheet, from 0
    lines: Array  # the number of each row in the file, from 1
    skipped: list[str]  # what was passed over, for the notes


def find_frame(sheet: Sheet, header: bool | None, expected: Sequence[str] = ()) -> Frame:
    """`expected` holds names that a header would probably use."""
    filled = np.array([cells.word != EMPTY for cells in sheet.columns], bool, ndmin=2)
    rows = np.flatnonzero(filled.any(0))
    if not len(rows):
        raise InputError("there are no rows")
    titles = 0 if sheet.names else _count_titles(sheet, filled, rows)
    title_rows, rows = rows[:titles], rows[titles:]
    filled = filled[:, _as_slice(rows)]
    named = [bool(name) and not name.startswith("Unnamed:") for name in sheet.names or [""]]
    positions = np.flatnonzero(np.logical_or(filled.any(1), named)).tolist()
    columns = [sheet.columns[position][_as_slice(rows)] for position in positions]
    lines = rows + sheet.corner[0] + 1

    if sheet.names:
        headings: list[str] | None = [sheet.names[position].strip() for position in positions]
        header = False
    else:
        header = sheet.header if header is None else header
        if _lacks_id_heading(sheet, rows, columns) and header is not False:
            headings, header = ["", *(cells.text(0) for cells in columns[:-1])], True
        else:
            _refuse_neighbours(columns, positions, lines, sheet.corner[1])
            _refuse_ragged(sheet, filled, rows, lines)
            if header is None:
                header = _has_header(columns, expected, lines[0])
            headings = [cells.text(0) for cells in columns] if header else None
        _refuse_second_table(columns, headings, lines)
        if not header:
            _refuse_short_first_row(sheet, title_rows, len(positions))
    if header:
        columns, lines = [cells[1:] for cells in columns], lines[1:]
    if not len(lines):
        raise InputError("there are no rows under the header. If it is a row, use --no-header")
    skipped = [f"{plural(titles, 'title row')} above the table"] if titles else []
    return Frame(columns, headings, positions, lines, skipped)


def _as_slice(rows: Array) -> Array | slice:
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows


def _usual(values: Array) -> int:
    """The commonest value, and of several the largest."""
    tally = np.bincount(values)
    return len(tally) - 1 - int(tally[::-1].argmax())


def _count_titles(sheet: Sheet, filled: Array, rows: Array) -> int:
    """Leading rows that are much emptier than the rest, or of another length above a header."""
    top = rows[:60]
    cells = filled[:, top].sum(0)
    usual = _usual(cells)
    for index, row in enumerate(top[:10]):
        same_length = sheet.lengths is None or sheet.lengths[row] == _usual(sheet.lengths[top])
        lone = cells[index] == 1 < usual and (
            usual > 2 or filled[:, top].any(1).argmax() in np.flatnonzero(filled[:, row])
        )
        if same_length:
            lone = lone and sheet.columns[filled[:, row].argmax()].word[row] != NUMBER
        below = [column[top[index + 1 :]] for column in sheet.columns]
        odd = not same_length or 2 * cells[index] <= usual
        if not (lone or (odd and len(top) > index + 2 and _header_odds(below) > _SURE)):
            return index
    return 0


def _refuse_short_first_row(sheet: Sheet, title_rows: Array, width: int) -> None:
    """Without a header below it, a "title" that is one of the table's values is a broken row."""
    for row in title_rows:
        for cells in sheet.columns:
            if cells.word[row] > NUMBER and (cells.word == cells.word[row]).sum() > 1:
                line = row + sheet.corner[0] + 1
                raise InputError(f"row {line} has 1 cell, not {width}. Complete or delete it")


def _lacks_id_heading(sheet: Sheet, rows: Array, columns: list[Cells]) -> bool:
    """R and a printed DataFrame write no cell above the row numbers."""
    if sheet.lengths is None or len(rows) < 3 or len(columns) < 3:
        return False
    lengths = sheet.lengths[rows]
    return bool(
        lengths[0] == len(columns) - 1
        and (lengths[1:] == len(columns)).all()
        and all(cells.word[0] > NUMBER for cells in columns[:-1])
        and not is_id_name(columns[0].text(0))
        and counts_up(columns[0][1:])
    )


def _refuse_ragged(sheet: Sheet, filled: Array, rows: Array, lines: Array) -> None:
    if filled.all():
        return
    ends = len(filled) - filled[::-1].argmax(0)
    width = _usual(ends)
    lengths = np.full(len(rows), len(filled)) if sheet.lengths is None else sheet.lengths[rows]
    if ends[0] > width and (sheet.lengths is None or _usual(lengths) >= ends[0]):
        width = ends[0]  # the last column is mostly empty
    for row in np.flatnonzero((ends > width) | (lengths < width))[:1]:
        found = ends[row] if ends[row] > width else lengths[row]
        raise InputError(
            f"row {lines[row]} has {plural(found, 'cell')} where the other rows have {width}. "
            "Correct that row, or name the table's cells with --range"
        )


def _header_odds(columns: list[Cells]) -> float:
    """The log odds that the first row is a header, from how each cell fits its column."""
    odds = 0.0
    for cells in columns[:200]:
        first, rest = cells.text(0), cells[1:2000]
        marks = [w for w in rest.word_counts() if rest.words[w] in DEFAULT_MARKS]
        rest = rest[~np.isin(rest.word, [EMPTY, *marks])]
        if first in DEFAULT_MARKS or not len(rest):
            continue
        numeric = sum(n for w, n in rest.word_counts().items() if _NUMERAL.fullmatch(rest.words[w]))
        mostly_numbers = numeric + (rest.word == NUMBER).sum() > 0.9 * len(rest)
        seen: Counter[str] = Counter()
        for word, times in rest.word_counts().items():
            seen[_word(rest.words[word])] += times
        known = CLASS_HEADING.fullmatch(first) or is_id_name(first)
        if cells.word[0] == NUMBER or _NUMERAL.fullmatch(first):
            odds += -3 if mostly_numbers or (rest.word == NUMBER).any() else 1
        elif mostly_numbers:
            odds += 6
        elif _word(first) in seen:
            odds -= 0 if CLASS_HEADING.fullmatch(first) else 3
        elif not counts_up(cells[:2000]):
            # How often a row brings a new word: about the share of words seen only once.
            new = (sum(times == 1 for times in seen.values()) + 0.5) / (len(rest) + 1)
            odds += -math.log(new) + (_SURE if known else 0)
    return odds


def _word(text: str) -> str:
    """Yes and yes are one word, but a column A may hold the values a and b."""
    return loose(text) if len(text) > 1 else text


_NUMERAL = re.compile(r"['‘]?[-+−]?\d[\d,.]*%?['’]?")


def _has_header(columns: list[Cells], expected: Sequence[str], line: int) -> bool:
    first = [cells.text(0) for cells in columns]
    if expected:
        once = [cells.text(0) for cells in columns if (cells.word == cells.word[0]).sum() == 1]
        named = set(map(_word, once)) & set(map(_word, expected))
        if 2 * len(named) >= min(len(first), len(expected)):
            return True
    if len(columns[0]) == 1:
        return not expected and _only_a_header(first)
    if len(first) > 2 and first[1:] in (
        [str(n) for n in range(k, len(first) - 1 + k)] for k in (0, 1)
    ):
        # pandas numbers unnamed columns. Such a row is no data if it fits some column badly.
        strange = [not (cells[1:].word == NUMBER).any() for cells in columns]
        if not first[0] or (first[:2] == ["0", "1"] and any(strange)):
            return True
    odds = _header_odds(columns)
    if expected:
        return odds > 2 * _SURE
    words = [cells for cells in columns if cells.word[0] > NUMBER]
    recurs = any((cells.word[1:] == cells.word[0]).any() for cells in words)
    if recurs and -1 < odds < _SURE:
        raise InputError(
            f"row {line} could be the header or a row of data. Say --header or --no-header"
        )
    return odds > 0


def _only_a_header(first: list[str]) -> bool:
    return not any(_NUMERAL.fullmatch(cell) for cell in first)


def _refuse_neighbours(columns: list[Cells], positions: list[int], lines: Array, left: int) -> None:
    """Two tables side by side, as against one table with an empty column in it."""
    for split in np.flatnonzero(np.diff(positions) > 1) + 1:
        sides = columns[:split], columns[split:]
        if min(map(len, sides)) < 2:
            continue
        used = [np.any([cells.word != EMPTY for cells in side], 0) for side in sides]
        tops = [[cells.text(0) for cells in side] for side in sides]
        once = all((c.word == c.word[0]).sum() == 1 for c in columns if c.word[0] > NUMBER)
        headed = once and all(cells.word[0] != NUMBER for cells in columns)
        if (
            positions[split] - positions[split - 1] > 2
            or used[0][-1] != used[1][-1]
            or (headed and (set(tops[0]) & set(tops[1])) - {""})
            or (headed and (CLASS_HEADING.fullmatch(tops[0][-1]) or is_id_name(tops[1][0])))
        ):
            areas = [
                f"{_letters(left + part[0])}{lines[rows][0]}:{_letters(left + part[-1])}"
                f"{lines[rows][-1]}"
                for part, rows in zip((positions[:split], positions[split:]), used)
            ]
            raise InputError(
                f"there seem to be two tables, {areas[0]} and {areas[1]}. Choose one with "
                "--range, or delete the empty columns between them"
            )


def _refuse_second_table(columns: list[Cells], headings: list[str] | None, lines: Array) -> None:
    """A header further down: the same one again, or any after an empty row."""
    again = np.all([cells.word == cells.word[0] for cells in columns], 0) & bool(headings)
    starts = np.flatnonzero(again)[1:2].tolist()
    for row in np.flatnonzero(np.diff(lines) > 1)[:20] + 1:
        alone = all(
            cells.word[row] == EMPTY
            or (cells.word[row] > NUMBER and (cells.word[1:] == cells.word[row]).sum() == 1)
            for cells in columns
        )
        others = np.r_[row, 1:row]
        if alone and row > 2 and _header_odds([cells[others] for cells in columns]) > _SURE:
            starts.append(row)
    if starts:
        raise InputError(
            f"there seem to be two tables: a second starts in row {lines[min(starts)]}. Choose "
            f"one with --range, such as A{lines[0]}:{_letters(len(columns) - 1)}"
            f"{lines[min(starts) - 1]}"
        )


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
