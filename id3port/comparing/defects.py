"""The known defects that could explain why a program failed. docs/parity.md numbers them."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from .. import rules
from ..checking.mistakes import ADVICE, compare_text
from ..table import Table
from ..text import Wording
from ..tree import NONE, Tree
from .functions import Finding


class Defect(NamedTuple):
    error: str  # a pattern for the message that it causes
    advice: tuple[str, str]
    cause: str = "unexplained"


_DEFECTS = {
    1: Defect("", ADVICE["nan-entropy"], "nan-entropy"),
    2: Defect(
        "recursion|finish|one row|index|subscripts",
        ADVICE["threshold-overwrite"],
        "threshold-overwrite",
    ),
    4: Defect("assign|struct", (
        "equal rows have different classes, and the source then assigns to an empty struct. "
        "Write node(1).value, and make mostType return one class.",
        "有属性相同而类别不同的样本，源程序此时给空结构体赋值。"
        "应写 node(1).value，并让 mostType 只返回一个类别。",
    )),
    6: Defect("nonconformant|dimensions|sizes", (
        "== fails on texts of unequal length, such as {} and {}. Use strcmp.",
        "== 不能比较长度不同的文本，如 {} 和 {}。应使用 strcmp。",
    )),
    7: Defect("cell|unique", (
        "the source takes only text cells, and this table has continuous columns.",
        "源程序只能处理文本单元格，而这张表有连续属性。",
    )),
    10: Defect("index", (
        "at some node every gain is 0, so a search that starts from 0 finds no attribute.",
        "某个结点上所有增益都是 0，从 0 开始比较就选不出属性。",
    )),
}  # fmt: skip


def suspects(
    failure: str, table: Table, tree: Tree, findings: Sequence[Finding], say: Wording
) -> Iterator[tuple[str, str]]:
    """The defects that the table sets off; of those, the ones that fit the error, if any do."""
    pairs = (
        pair
        for column in [table.target, *table.columns]
        for pair in combinations(column.categories[:60], 2)
    )
    unequal = next((pair for pair in pairs if compare_text(*pair, "utf-16-le") == "error"), ())
    triggers = {
        1: any("[nan-entropy]" in finding.message for finding in findings),
        2: table.kinds.sum() > 1,
        4: not rules.is_pure(tree.counts[tree.attribute == NONE].T).all(),
        6: unequal,
        7: table.kinds.any(),
        10: (tree.score == 0).any(),
    }
    set_off = [number for number, is_there in triggers.items() if is_there]
    fitting = [number for number in set_off if re.search(_DEFECTS[number].error, failure, re.I)]
    for number in fitting or set_off:
        advice = say(*_DEFECTS[number].advice).format(*unequal)
        yield _DEFECTS[number].cause, say(f"Defect {number}: ", f"缺陷 {number}：") + advice
