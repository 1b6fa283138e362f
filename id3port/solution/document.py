"""A document, and a writer for each format: terminal text, Markdown and HTML."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from ..text import aligned, one_line


class Fraction(NamedTuple):
    top: str
    bottom: str


class Log2(NamedTuple):
    of: "Term"


class Square(NamedTuple):
    of: "Term"


class Call(NamedTuple):
    """Gain(D, 色泽). Only here does users' text enter a formula."""

    function: str
    arguments: str


Term = str | Fraction | Log2 | Square | Call  # a str is a number, a letter or a sign


class Formula(NamedTuple):
    sides: list[list[Term]]  # with = between them


class Heading(NamedTuple):
    level: int
    text: str


class Grid(NamedTuple):
    rows: list[list[str]]  # the first is the header


class Verbatim(NamedTuple):
    lines: list[str]


Block = str | Heading | Formula | Grid | Verbatim  # a str is a paragraph
_SIGNS = "+-×()Σ"


def as_text(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(level, text):
                rule = {1: "=", 2: "-"}.get(level, "") * 60
                yield from ["", one_line(text), rule][level == 1 : 2 + bool(rule)]
            case Formula(sides):
                yield one_line("  " + " = ".join(_text_side(side) for side in sides))
            case Grid(rows):
                yield from (f"  │ {line}" for line in aligned(rows, " │ "))
            case Verbatim(lines):
                yield from lines
            case str():
                yield one_line(block)


def _text_side(side: list[Term]) -> str:
    spaced = [f" {t} " if i and t in ("+", "-", "×") else _text_term(t) for i, t in enumerate(side)]
    return "".join(spaced)


def _text_term(term: Term) -> str:
    match term:
        case Fraction(top, bottom):
            return f"{top}/{bottom}"
        case Log2(of):
            return f" log2({_text_term(of)})"
        case Square(of):
            return f"({_text_term(of)})^2"
        case Call(function, arguments):
            return f"{function}({arguments})"
    return "Σ " if term == "Σ" else term


def as_markdown(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(level, text):
                yield f"{'#' * level} {_literal(text)}"
            case Formula(sides):
                # LaTeX renderers disagree on escapes, so awkward names stay outside the formula.
                head = sides[0][0]
                if isinstance(head, Call) and not re.fullmatch(_TEX_SAFE, head.arguments):
                    yield f"{_literal(_text_term(head))} $= {_latex(sides[1:])}$"
                else:
                    yield f"$${_latex(sides)}$$"
            case Grid(rows):
                cells = [list(map(_literal, row)) for row in rows]
                cells.insert(1, ["---"] * len(rows[0]))
                yield from (f"| {' | '.join(row)} |" for row in cells)
            case Verbatim(lines):
                fence = "`" * max(
                    [3, *(len(run) + 1 for run in re.findall("`+", "\n".join(lines)))]
                )
                yield from [f"{fence}text", *lines, fence]
            case str():
                yield _literal(block)
        yield ""


_TEX_SAFE = r"(D~)?([^\W_]|[ .,=≤>≠\[\]-])*"
_LATEX = {"×": r"\times", "Σ": r"\sum", "ρ": r"\rho", "(": r"\left(", ")": r"\right)"}


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<$&|~#])", r"\\\1", one_line(text))


def _latex(sides: list[list[Term]]) -> str:
    return " = ".join(" ".join(map(_latex_term, side)) for side in sides)


def _latex_term(term: Term) -> str:
    match term:
        case Fraction(top, bottom):
            return rf"\frac{{{top}}}{{{bottom}}}"
        case Log2(of):
            return rf"\log_2 {_latex_term(of)}"
        case Square(of):
            return rf"\left({_latex_term(of)}\right)^2"
        case Call(function, arguments):
            rows, rest = _rows_and_rest(arguments)
            name, rows = function.replace("_", r"\_"), rows.replace("D~", r"\tilde{D}")
            return rf"\mathrm{{{name}}}({rows}" + rf"\text{{{rest}}}" * bool(rest) + ")"
    return _LATEX.get(term, term)


def _rows_and_rest(arguments: str) -> tuple[str, str]:
    """The leading D, which is set in italics, and what follows it."""
    found = re.match(r"D~|D(?=$|[,\[])|", arguments)
    return (found[0], arguments[found.end() :]) if found else ("", arguments)


def as_html(blocks: Iterable[Block]) -> Iterator[str]:
    """Formulas are MathML, which browsers typeset without a script or a network."""
    for block in blocks:
        match block:
            case Heading(level, text):
                yield f"<h{level}>{escape(text)}</h{level}>"
            case Formula(sides):
                parts = ["".join(map(_mathml, side)) for side in sides]
                joined = '</math> <math displaystyle="true"><mo form="infix">=</mo>'.join(parts)
                yield f'<p class="formula"><math displaystyle="true">{joined}</math></p>'
            case Grid(rows):
                yield "<table>"
                for number, row in enumerate(rows):
                    tag = "td" if number else "th"
                    yield f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"
                yield "</table>"
            case Verbatim(lines):
                yield "<pre>" + escape("\n".join(lines)) + "</pre>"
            case str():
                yield f"<p>{escape(block)}</p>"


def _mathml(term: Term) -> str:
    match term:
        case Fraction(top, bottom):
            return f"<mfrac>{_mathml(top)}{_mathml(bottom)}</mfrac>"
        case Log2(of):
            return f'<msub class="log"><mi>log</mi><mn>2</mn></msub>{_mathml(of)}'
        case Square(of):
            return f"<msup><mrow><mo>(</mo>{_mathml(of)}<mo>)</mo></mrow><mn>2</mn></msup>"
        case Call(function, arguments):
            return f"<mtext>{function}({escape(re.sub('^D~', 'D̃', arguments))})</mtext>"
    if term in _SIGNS:
        return f"<mo>{term.replace('-', '−').replace('Σ', '∑')}</mo>"
    return f"<mn>{term}</mn>" if term[0].isdigit() else f"<mtext>{term}</mtext>"


STYLE = """<style>
.id3port { max-width: 60em; margin: auto; line-height: 1.5; font-family: system-ui, sans-serif; }
.id3port h2 { border-bottom: 1px solid #ccc; margin-top: 1.6em; }
.id3port .formula { margin: 0.6em 0 0.6em 1.5em; overflow-x: auto; overflow-y: hidden; }
.id3port math { font-size: 1.05em; padding: 2px 0; }
.id3port .log { margin: 0 0.2em; }
.id3port table { border-collapse: collapse; margin: 0.6em 0 0.6em 1.5em; }
.id3port th, .id3port td { border: 1px solid #ccc; padding: 0.15em 0.7em; text-align: left; }
.id3port pre { overflow-x: auto; }
</style>"""
