"""One column of cells → numbers or categories."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..rules import Array
from ..table import MISSING, Column
from ..text import one_line, spell
from .cells import NUMBER, Cells, clean

DEFAULT_MARKS = frozenset(["", *"?？-－—", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN"])
_SHORT_WORDS = {"no", "ok", "on", "up", "hi", "lo", "ja", "si", "sí"}  # words, not codes
_INFINITE = re.compile(r"(?i)[-+]?(inf|infinity|∞|\d+(\.\d*)?e\+?\d{3,})")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?")


@dataclass
class Coder:
    """Codes the columns of one table."""

    lines: Sequence[int] | Array  # the number of each row in the file, for messages
    marks: Collection[str] | None = None  # what stands for a missing value; None for the default
    case: str | None = None  # "merge" or "keep"; None merges words and asks about short codes
    comma_is_decimal: bool | None = None
    notes: list[str] = field(default_factory=list)

    def column(
        self, name: str, cells: Cells, continuous: bool | None = None, known: Collection[str] = ()
    ) -> Column:
        """`known` values are never taken for missing marks."""
        cells = self._blank_missing(cells, known)
        if continuous is not False:
            numeric = self._read_numerals(name, cells)
            if continuous or _looks_continuous(numeric):
                return Column(name, None, self._numbers(name, numeric))
            if not numeric.word_counts:
                cells = numeric
        return self._categories(name, cells)

    def _blank_missing(self, cells: Cells, known: Collection[str]) -> Cells:
        present = {cells.words[word]: word for word in cells.word_counts}
        if self.marks is None:
            has_plus = any(not word.strip("+＋") for word in present)
            marks: set[str | float] = set(DEFAULT_MARKS - set("-－—" * has_plus))
        else:
            marks = set(map(clean, self.marks))
        word = cells.word
        for mark in marks.difference(known):
            if not isinstance(mark, str):
                word = word * (cells.number != mark)
            elif mark in present:
                word = word * (word != present[mark])
        return cells if word is cells.word else Cells(cells.words, word, cells.number)

    def _read_numerals(self, name: str, cells: Cells) -> Cells:
        """Numbers as people write them: 0,697 or 1,234.5 or 45% or '0.697."""
        texts = {
            word: cells.words[word].strip("'‘’").replace("−", "-").replace("．", ".")
            for word in cells.word_counts
            if re.match(r"['‘]?[-+−.]?\d", cells.words[word])
        }
        commas = [text.rstrip("% ") for text in texts.values() if "," in text]
        grouped = all(_GROUPED.fullmatch(text) for text in commas)
        decimal = all(_DECIMAL_COMMA.fullmatch(text) for text in commas)
        if commas and grouped and decimal:
            if self.comma_is_decimal is None:
                raise InputError(
                    f"column {name}: the comma in {commas[0]} could mark decimals or thousands. "
                    f"Write the numbers without commas, or say --categorical {name}"
                )
            grouped = not self.comma_is_decimal
        numbers = np.full(len(cells.words), np.nan)
        for word, text in texts.items():
            digits = text.rstrip("% ")
            if grouped:
                digits = digits.replace(",", "")
            elif _DECIMAL_COMMA.fullmatch(digits):
                digits = digits.replace(".", "").replace(",", ".")
            digits = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", digits)
            if not isinstance(number := clean(digits + "e-2" * text.endswith("%")), str):
                numbers[word] = number
        if np.isnan(numbers).all():
            return cells
        found = ~np.isnan(numbers[cells.word])
        word_array = np.where(found, NUMBER, cells.word).astype(cells.word.dtype)
        return Cells(cells.words, word_array, np.where(found, numbers[cells.word], cells.number))

    def _numbers(self, name: str, cells: Cells) -> Array:
        numbers = np.where(cells.word == NUMBER, cells.number, np.nan)
        for row in np.flatnonzero((cells.word > NUMBER) | np.isinf(numbers))[:1]:
            text = one_line(cells.text(row))
            place = f"row {self.lines[row]}, column {name}"
            if _INFINITE.fullmatch(text):
                raise InputError(
                    f"{place}: {text} is infinite, so no midpoint lies beside it. "
                    f"Correct it, or say --missing={text}"
                )
            raise InputError(
                f"{place}: {text} is not a number, though the column is continuous. "
                f"Correct it, or say --missing {text} or, when growing, --categorical {name}"
            )
        return numbers

    def _categories(self, name: str, cells: Cells) -> Column:
        if cells.all_numbers:
            numbers, codes = _distinct(cells.number)
            return Column(name, tuple(map(spell, numbers.tolist())), compact(codes, len(numbers)))
        is_number = cells.word == NUMBER
        numbers, number_codes = _distinct(cells.number[is_number])
        numerals = list(map(spell, numbers.tolist()))
        spelling = self._merge_cases(name, cells)
        values = numerals
        if spelling:  # MATLAB sorts text by UTF-16 code units
            values = sorted({*numerals, *spelling.values()}, key=_utf16)
        index = {value: code for code, value in enumerate(values)}
        recode = compact(np.full(len(cells.words), MISSING), len(values))
        recode[list(spelling)] = [index[text] for text in spelling.values()]
        codes = recode.take(cells.word)
        codes[is_number] = np.array([index[text] for text in numerals], int)[number_codes]
        return Column(name, tuple(values), codes)

    def _merge_cases(self, name: str, cells: Cells) -> dict[int, str]:
        """The spelling that each word goes by: the commonest of those that differ only in case."""
        counts = cells.word_counts
        spelling = {word: cells.words[word] for word in counts}
        groups: dict[str, list[int]] = {}
        for word in counts if self.case != "keep" else ():
            groups.setdefault(spelling[word].casefold(), []).append(word)
        for folded, words in groups.items():
            if len(words) == 1:
                continue
            variants = " and ".join(spelling[word] for word in words)
            if len(folded) <= 2 and folded not in _SHORT_WORDS and self.case is None:
                row = max(int((cells.word == word).argmax()) for word in words[:2])
                raise InputError(
                    f"row {self.lines[row]}, column {name}: {variants} differ only in case, and "
                    "may be one code or two. Say --case merge or --case keep"
                )
            commonest = spelling[max(words, key=counts.__getitem__)]
            spelling.update(dict.fromkeys(words, commonest))
            self.notes.append(f"{variants} in {name} read as {commonest}")
        return spelling


def _looks_continuous(cells: Cells) -> bool:
    """Mostly numbers, and not just one-digit codes."""
    numbers = cells.number if cells.all_numbers else cells.number[cells.word == NUMBER]
    words = cells.word_counts
    if not len(numbers):
        return False
    if any(_INFINITE.fullmatch(cells.words[word]) for word in words):
        return len(numbers) >= sum(words.values())
    if _one_digit(numbers):
        return False
    if not words:
        return True
    return len(numbers) > 2 * sum(words.values()) and len(np.unique(numbers)) > len(words) + 1


def _one_digit(numbers: Array) -> bool:
    small = numbers.min() >= -9 and numbers.max() <= 9
    return bool(small and (numbers.dtype.kind != "f" or (numbers == np.rint(numbers)).all()))


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """np.unique, without the sort when the numbers are one-digit codes."""
    if not len(numbers) or not _one_digit(numbers):
        return np.unique(numbers, return_inverse=True)
    shifted = numbers.astype(np.int8) + 9
    present = [code for code in range(shifted.min(), shifted.max() + 1) if (shifted == code).any()]
    if present[-1] - present[0] < len(present):
        return np.array(present) - 9, shifted - present[0]
    return np.array(present) - 9, np.searchsorted(present, shifted)


def compact(codes: Array, values: int) -> Array:
    return codes.astype(np.int8 if values < 127 else np.int32, copy=False)


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-be", "surrogatepass")
