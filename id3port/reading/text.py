"""Tables saved as text: delimited, Markdown and ARFF."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise

from ..errors import InputError
from .cells import Sheet, sheet_of_rows

Lines = Callable[[], Iterator[str]]

# In order of preference. Single characters go straight to the csv module; the rest are patterns.
_SEPARATORS = ("\t", ";", ",", "[,，]", "[;；]", "|", "、", r"\s*\t\s*|\s\s+", r"\s+")
MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|\s]+")
_END = "\x00"  # a last line that an unclosed quote would swallow


def encoding_of(raw: bytes) -> str:
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "gb18030", "cp1252", "big5"]
    best = from_bytes(raw, cp_isolation=encodings, threshold=1.0).best()
    if best is None:
        raise InputError("this is not text in a known encoding. Save it as UTF-8")
    return best.encoding


def decode(raw: bytes) -> str:
    return raw.decode(encoding_of(raw), "replace").lstrip("\ufeff")


def read_text(raw: bytes, encoding: str | None) -> Sheet:
    encoding = encoding or encoding_of(raw)

    def lines() -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(raw), encoding)
        return chain([stream.readline().lstrip("\ufeff")], stream)

    try:
        sample = [line for line in islice(lines(), 300) if line.strip()]
        _refuse_other_text(sample)
        if any(line.lstrip().lower().startswith("@attribute") for line in sample):
            sheet = _read_arff(lines)
        elif any(MARKDOWN_RULE.fullmatch(b) and "|" in a for a, b in pairwise(sample)):
            sheet = _read_markdown(lines)
        else:
            sheet = _read_delimited(lines, sample[:60])
    except (LookupError, UnicodeError):
        raise InputError(f"this cannot be read as {encoding}. Check --encoding") from None
    except csv.Error as error:
        raise InputError(f"this is not a table, or a quote is never closed ({error})") from None
    sheet.details.append(encoding.replace("_", "-").upper().replace("GB18030", "GBK"))
    return sheet


def _refuse_other_text(sample: list[str]) -> None:
    start = "".join(sample).lstrip()
    if re.search(r"[\x00-\x08\x0e-\x19]", start) or start.startswith("%PDF"):
        raise InputError("this is not a table but a binary file. Save it as xlsx or CSV")
    if re.match(r"(?i)<(!doctype|html|\?xml|table|svg)|\{\s*[\"']|\{\\rtf|\[\s*[\[{]", start):
        raise InputError("this is not a table but HTML, XML, JSON or RTF. Save it as xlsx or CSV")


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if len(separator) > 1:
        pattern = re.compile(f'("[^"]*")|{separator}')
        lines = (pattern.sub(lambda found: found[1] or "\x01", line.strip()) for line in lines)
        separator = "\x01"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _fit(sample: list[str], separator: str) -> tuple[float, int]:
    """How well a separator explains the lines, and the number of cells that it usually gives."""
    rows = [row for line in sample for row in _split([line], separator) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 1
    width = max(widths, key=lambda each: (widths[each], each))
    # Trailing separators may come and go. Cells that end in one were cut in the wrong place.
    good = sum(
        len(row) > 1
        and not any(cell.strip() for cell in row[width:])
        and (len(row) >= width or (len(row) == width - 1 and _mostly_trailing(rows)))
        and not row[0].endswith((",", "，", ";", "；"))
        for row in rows
    )
    return good / len(rows), width


def _mostly_trailing(rows: list[list[str]]) -> bool:
    return 2 * sum(not row[-1].strip() for row in rows) >= len(rows)


def _read_delimited(lines: Lines, sample: list[str]) -> Sheet:
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    # Blanks also stand inside cells and titles, so they must do clearly better to count.
    handicap = {r"\s+": 0.25 if max(fits[s][0] for s in ",;") > 0.5 else 0}
    separator = max(fits, key=lambda each: fits[each][0] - handicap.get(each, 0))
    if separator == "," and fits["[,，]"][0] == fits[","][0] and fits["[,，]"][1] > fits[","][1]:
        separator = "[,，]"
    closed = []

    def rows() -> Iterator[list[str]]:
        for row in _split(chain(lines(), ["\n", _END]), separator):
            if row == [_END]:
                closed.append(True)
            else:
                yield row

    sheet = sheet_of_rows(rows())
    if not closed:
        raise InputError(f"row {sheet.height} opens a quote that never closes. Is it cut off?")
    sheet.comma_is_decimal = {";": True, "[;；]": True, ",": False}.get(separator)
    return sheet


def markdown_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", inner)]
    return [re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell).replace("\\|", "|") for cell in cells]


def _read_markdown(lines: Lines) -> Sheet:
    return sheet_of_rows(
        markdown_cells(line) if "|" in line and not MARKDOWN_RULE.fullmatch(line) else []
        for line in lines()
    )


def _read_arff(lines: Lines) -> Sheet:
    import arff

    try:
        content = arff.load(line.strip() for line in lines())
    except (arff.ArffException, ValueError, IndexError) as error:
        raise InputError(f"this ARFF file is damaged: {error}") from None
    sheet = sheet_of_rows(content["data"])
    sheet.names = [name for name, _ in content["attributes"]]
    kinds = [kind in ("NUMERIC", "REAL", "INTEGER") for _, kind in content["attributes"]]
    sheet.continuous = dict(enumerate(kinds))
    return sheet
