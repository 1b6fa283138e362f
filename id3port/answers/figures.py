"""Figures such as Gain(D,纹理)=0.381, on lines or in tables, and the node that each is about."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..errors import InputError
from ..replay import KNOWN, Test
from .model import Claim
from .vocabulary import NUMBER, Vocabulary, quote

Path = tuple[Test, ...]

_KINDS = {
    "gain_ratio": r"(?:information )?gain[-_ ]?ratio|g_?\{?r\}?|(?:信息)?增益[率比]",
    "gini_index": r"gini[-_ ]?index|基尼[指系]数",
    "gini": r"gini|基尼值",
    "intrinsic_value": r"iv|split[_ ]?info(?:rmation)?|intrinsic[_ ]value|固有值|分裂信息",
    "gain": r"(?:info(?:rmation)?[_ ]?)?gain|ig|g|(?:信息)?增益",
    "remainder": r"conditional entropy|remainder|(?:经验)?条件熵",
    "entropy": r"ent(?:ropy)?|info|h|e|(?:信息|经验)?熵",
    "threshold": r"threshold|划分点|阈值",
}
KIND = "|".join(_KINDS.values())
_VALUE = rf"nan\b|\d{{1,15}}/[1-9]\d{{0,14}}|{NUMBER}%?"
_HEAD = re.compile(rf"(?<![A-Za-z_])({KIND})\s*\(", re.I)
_HEAD_END = re.compile(r"\)\s*+(?:[=≈:为]|is\b)")
# The first number after an equals sign that no more arithmetic follows.
_RESULT = re.compile(
    rf"(?:^|[=≈])\s*+((?>{_VALUE}))(?!\s*+(?:[-+*/×·÷^=≈\])\\]|x\s*[\d(]|\(\s*[-\d]|log|ent|\.?\d)|"
    r"[a-z](?<!b)|,\d)",
    re.I,
)
_ARITHMETIC = re.compile(r"[-+*/×·Σ∑(\\]|log|^\s*$")
_IN_WORDS = re.compile(
    rf"(?:的|\s)*({KIND})(?:\s+(?:of|for)\s+(.{{1,80}}?))?\s*(?:[=≈:为是]|is\b)(.*)", re.I
)
_TEX = re.compile(
    r"\\(?:text|mathrm|mathit|operatorname)\s*\{([^{}]*)\}|\\d?frac\{([^{}]*)\}\{([^{}]*)\}|"
    r"\\(?:wide)?tilde\{D\}|\\(?:approx|leq?|geq?|neq?|left|right|q?quad)(?![a-z])|\\[^a-zA-Z]|\*\*|[$&]"
)
_TEX_SIGNS = {"app": "≈", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠"}


def without_markup(line: str) -> str:
    """LaTeX and Markdown as plain text."""

    def plain(found: re.Match[str]) -> str:
        if found.lastindex:
            return f"{found[2]}/{found[3]}" if found[2] else found[1].replace("\\_", "_")
        if "tilde" in found[0]:
            return "D~"
        escaped = found[0][0] == "\\" and len(found[0]) == 2 and found[0][1] not in ",;!"
        return found[0][1] if escaped else _TEX_SIGNS.get(found[0][1:4], "")

    return _TEX.sub(plain, line)


def kind_of(word: str, has_attribute: bool) -> str:
    """ "" if the word names no figure."""
    kind = next((kind for kind, names in _KINDS.items() if re.fullmatch(names, word, re.I)), "")
    swaps = (
        {"gini": "gini_index", "entropy": "remainder"} if has_attribute else {"gini_index": "gini"}
    )
    return swaps.get(kind, kind)


def read_number(text: str) -> tuple[float, float, str]:
    """The value, one unit of its last digit, and the text."""
    if "/" in text:
        top, bottom = map(int, text.split("/"))
        return top / bottom, 0.0, text
    number = Decimal(text.rstrip("%")).scaleb(-2 * text.endswith("%"))
    exponent = number.as_tuple().exponent
    # Read literally, a 0 or a 1 would pass for any entropy at all.
    unit = 10.0**exponent if isinstance(exponent, int) and exponent < 0 else 0.01
    return float(number), unit, text


class Figures:
    """Reads lines in order, since a heading says which node the next figures are about."""

    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        self.claims: list[Claim] = []
        self.node: Path = ()
        self.last_split: Path = ()  # the node at which attributes were last scored
        self.has_headings = False
        self.subsets: dict[str, Path] = {}  # what D1, D2, ... stand for
        self.seen: dict[object, Claim] = {}

    def heading(self, line: str) -> bool:
        """Follow a heading, if it names a node."""
        if own := re.match(r"[#\s]*(?:Node|结点) \d+:(.*)", line):
            tests, rest = self.words.chain(own[1])
            if not rest.strip() or own[1].strip() in ("root", "根结点"):
                self.node, self.has_headings = tuple(tests), True
                return True
            raise self.words.bad_condition(rest.lstrip(", "))
        for start in re.finditer(r"(?<![A-Za-z0-9])\S", line[:200]):
            if tests := self.words.chain(line[start.start() :])[0]:
                self.node, self.has_headings = self._descend(self.last_split, tests), True
                return True
        if re.search(r"(?i)(?<!attribute )\broot\b|根[结节]点", line):
            self.node = self.last_split = ()
        return False

    def definitions(self, line: str) -> bool:
        """D1(色泽=青绿), as the book names its subsets."""
        known = False
        for found in re.finditer(r"D[\^_]?\{?(\d{1,3})\}?\s*[(:]", line[:2000]):
            if tests := self.words.chain(line[found.end() :])[0]:
                self.subsets[found[1]], known = self._descend(self.last_split, tests), True
        return known

    @staticmethod
    def _descend(path: Path, tests: Sequence[Test]) -> Path:
        """The tests below the path; one that gives an attribute another value takes its place."""
        for test in tests:
            same = [at for at, each in enumerate(path) if each[:2] == test[:2] == (test[0], "=")]
            path = (*path[: same[0] if same else None], test)
        return path

    def line(self, line: str) -> bool:
        """Take in the figures on a line, if it has any."""
        claims = list(self._statements(line))
        if not claims and (found := self._in_words(line.strip(" \t-*•"))):
            claims = list(self._statements(found))
        for claim in claims:
            self._add(claim)
        return bool(claims)

    @staticmethod
    def leads_into(line: str) -> bool:
        """Does a line look like the start of some figures?"""
        return bool(_HEAD.search(without_markup(line[:200])) or re.match(r"\s*\|.*\|\s*$", line))

    def _in_words(self, text: str) -> str | None:
        """色泽的信息增益为 0.108, or gain of Outlook = 0.247, in the usual notation."""
        rest = next(self.words.attributes.at_start(text), (0, text))[1]
        found = _IN_WORDS.match(rest)
        if not found or len(found[1]) == found[1].isascii():
            return None
        subject = text[: len(text) - len(rest)] or found[2]
        if subject or kind_of(found[1], False) in ("entropy", "gini"):
            return f"{found[1]}({subject or 'D'}) = {found[3]}"
        return None

    def _statements(self, line: str) -> Iterator[Claim]:
        position, waiting = 0, []
        while head := _HEAD.search(line, position):
            ends = list(_HEAD_END.finditer(line, head.end(), head.end() + 2000))[:8]
            readings = [self._subject(head[1], line[head.end() : end.start()]) for end in ends]
            subject, end = next((pair for pair in zip(readings, ends) if pair[0]), (None, None))
            position = head.end()
            if not ends or not (end or ")" not in line[head.end() : ends[0].start()]):
                continue
            start = (end or ends[0]).end()
            rest = line[start : start + 20_000]
            waiting.append(subject)
            chained = _HEAD.match(rest.lstrip())
            if subject and chained and _HEAD_END.match(rest, rest.find(")")):
                position = start
                continue
            if result := _RESULT.search(rest):
                if subject is None:
                    raise self._bad_subject(line[head.start() : ends[0].start() + 1])
                value, unit, text = read_number(result[1])
                yield from (
                    each._replace(value=value, unit=unit, text=text) for each in waiting if each
                )
                position = start + result.end()
            elif subject and not _ARITHMETIC.search(last := re.split("[=≈]", rest)[-1]):
                raise InputError(f"{quote(last)} is not a number")
            else:
                return
            waiting = []

    def _bad_subject(self, text: str) -> InputError:
        return InputError(
            f"it is not clear which rows and attribute {quote(text)} is about. Write it like "
            "Gain(D[attribute=value], attribute), with the table's names"
        )

    def _subject(self, word: str, arguments: str) -> Claim | None:
        """What the brackets of Gain(...) say."""
        for path, only_known, rest in self._rows(arguments):
            if claim := self._about(word, path, rest.strip(), only_known, rest != arguments):
                return claim
        return None

    def _rows(self, text: str) -> Iterator[tuple[Path, bool, str]]:
        """Readings of D, D~, D1, D[纹理=清晰] or S_sunny, with the text after them."""
        if found := re.match(r"\s*[DST](~|\u0303)?", text):
            rest, only_known = text[found.end() :], bool(found[1])
            yield self.node, only_known, rest
            inner = re.sub(r"^[\s^_|]*[\[({]?", "", rest)
            if (index := re.match(r"\d+", inner)) and index[0] in self.subsets:
                yield self.subsets[index[0]], only_known, inner[index.end() :].removeprefix("}")
            readings = [self.words.chain(inner), *self._values(inner)]
            readings += [([t], after) for t, after in self.words.conditions(inner)]
            if only_known:
                named = self.words.attributes.at_start(inner)
                readings += [([Test(attribute, KNOWN)], after) for attribute, after in named]
            for tests, after in readings:
                known = [Test(test.attribute, KNOWN) for test in tests] * only_known
                if tests:
                    yield (
                        self._descend(self.node, known + tests),
                        False,
                        re.sub(r"^\s*[\])}]", "", after),
                    )
        yield self.node, False, text
        for tests, after in self._values(text):
            yield self._descend(self.node, tests), False, after

    def _values(self, text: str) -> list[tuple[list[Test], str]]:
        """A value on its own, if only one attribute has it. Digits would be a subset's number."""
        found = [
            ([Test(attribute, "=", code)], rest)
            for attribute in range(len(self.words.table.columns) * (not text[:1].isdigit()))
            for code, rest in self.words.values(attribute).at_start(text)
            if re.match(r"\s*($|[,\])}])", rest)
        ]
        return found if len(found) == 1 else []

    def _about(
        self, word: str, path: Path, text: str, only_known: bool, has_rows: bool
    ) -> Claim | None:
        kind = kind_of(word, False)
        if not text:
            plain = kind in ("entropy", "gini") and not only_known
            return Claim(kind, math.nan, 0, "", path) if plain else None
        if has_rows and text[0] not in ",|":
            return None
        text = text[has_rows:]
        for attribute, rest in self.words.attributes.at_start(text):
            if self.words.table.columns[attribute].continuous:
                rest = re.sub(rf"^\s*(?:,\s*(?:t\s*=)?|=)\s*(?={NUMBER}\s*$)", "<=", rest)
            for point, after in [(None, rest), *self.words.tests(attribute, rest)]:
                given, left = (
                    self.words.chain(after.strip()[1:]) if "|" in after[:2] else ([], after)
                )
                if left.strip():
                    continue
                path = self._descend(path, [*given, *[Test(attribute, KNOWN)] * only_known])
                of_subset = kind == "entropy" or (
                    word.lower() in ("gini", "基尼值") and not has_rows
                )
                if point and of_subset and not (has_rows and point.operator != "="):
                    return Claim(kind, math.nan, 0, "", self._descend(path, [point]))
                return Claim(kind_of(word, True), math.nan, 0, "", path, attribute, point)
        return None

    def _add(self, claim: Claim) -> None:
        if claim.attribute is not None and claim.path == self.node:
            # After the headings 色泽=青绿 and 色泽=乌黑, Gain(D,色泽) is about the node above them.
            spent = [at for at, test in enumerate(self.node) if test[:2] == (claim.attribute, "=")]
            if spent and claim.value:
                self.node = self.node[: spent[0]]
            claim, self.last_split = claim._replace(path=self.node), self.node
        earlier = self.seen.setdefault((claim.kind, *claim[4:]), claim)
        if (
            not (self.has_headings or claim.path)
            and abs(earlier.value - claim.value) > earlier.unit + claim.unit
        ):
            raise InputError(
                f"this figure was {earlier.text} before, and is now {claim.text}. If it is about "
                "another node, say which: Gain(D[attribute=value], attribute)"
            )
        self.claims.append(claim)

    def row(self, header: list[str], cells: list[str]) -> bool:
        """Take in a row of a table whose rows or columns are attributes."""
        before, node = len(self.claims), self.node
        if re.fullmatch(r"(?i)node|rows|subset|[结节]点|子集|样本集", header[0]):
            tests, rest = self.words.chain(cells[0])
            if rest.strip() and not re.fullmatch(r"(?i)root|[DS]|根[结节]点|全部", cells[0]):
                return False
            header, cells, self.node = header[1:], cells[1:], tuple(tests)
        for heading, cell in zip(header, cells):
            if re.fullmatch(r"[-—/]?", cell):
                continue
            if _HEAD.match(cells[0]) and cells[0].endswith(")") and cell is cells[-1]:
                self.line(f"{cells[0]} = {cell}")
            elif word := _heading_kind(heading):
                self._cell(word, cells[0] if cell is not cells[0] else "", cell)
            elif (word := _heading_kind(cells[0])) and self.words.attributes.find(
                heading
            ) is not None:
                self._cell(word, heading, cell)
        self.node = node
        return len(self.claims) > before

    def _cell(self, word: str, subject: str, cell: str) -> None:
        if not subject and kind_of(word, False) not in ("entropy", "gini"):
            return
        if not self.line(f"{word}({subject or 'D'}) = {cell}"):
            raise InputError(f"{quote(cell)} is not a number")


def _heading_kind(heading: str) -> str | None:
    """The figure's name in a heading such as 信息增益 Gain(D,a)."""
    found = re.match(
        rf"(?:最[优佳]|best )?({KIND})(?![a-z_])\s*(?:$|\(|(?:{KIND})(?![a-z]))", heading, re.I
    )
    if found and "|" in heading and kind_of(found[1], False) == "entropy":
        return "remainder"
    return found[1] if found else None


def is_header(cells: list[str], words: Vocabulary) -> bool:
    attributes = sum(words.attributes.find(cell) is not None for cell in cells)
    return any(map(_heading_kind, cells[1:])) or attributes >= 2
