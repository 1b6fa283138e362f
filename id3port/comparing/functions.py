"""The user's functions beside the port's, and the known defects that could explain a failure."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from .. import port, rules
from ..checking.mistakes import ADVICE, compare_text
from ..options import Growing
from ..reading.matfile import scalar
from ..replay import Place, Rows, replay
from ..table import Table
from ..text import Wording, spell
from ..tree import NONE, Tree
from .program import FUNCTIONS, Outcome, Run, Sample

_MOST_SAMPLES, _MOST_CELLS = 30, 4_000


class Finding(NamedTuple):
    name: str
    same: bool
    message: str


def sample_places(table: Table, tree: Tree) -> list[Place]:
    """The root, the first few splits below it, and a leaf of one class."""
    depth = tree.depth_for(4 * _MOST_SAMPLES)
    places = [place for _, place in replay(tree, Place(Rows.all_of(table), Growing()), depth)]
    splits = [place for place in places if not place.depth or not place.stop]
    cells = np.cumsum([len(place.rows) * len(table.columns) for place in splits])
    count = max(1, min(_MOST_SAMPLES, int((cells <= _MOST_CELLS).sum())))
    return splits[:count] + [place for place in places[1:] if place.stop == "pure"][:1]


def sample_of(place: Place) -> Sample:
    columns = [at for at in range(len(place.table.columns) + 1) if at not in place.used]
    return Sample(place.rows.index.tolist(), columns, place.entropy)


def compare_functions(run: Run, places: Sequence[Place], say: Wording) -> list[Finding]:
    """Each function that the folder has, in the order in which they build on each other."""
    found: dict[str, Finding] = {}
    for place, calls in zip(places, run.calls):
        for name, outcome in calls.items():
            needed = not place.stop or name in ("getEntropy", "mostType")
            if needed and (name not in found or found[name].same):
                fault = _fault(name, outcome, place, run.sent, say)
                where = say.path([test.text(place.table) for test in place.path()])
                agrees = say("agrees at every node tried", "在所试的各结点上都一致")
                found[name] = Finding(name, not fault, f"{where}: {fault}" if fault else agrees)
    return [found[name] for name in FUNCTIONS if name in found]


def _fault(name: str, outcome: Outcome, place: Place, sent: Table, say: Wording) -> str | None:
    if outcome.failure:
        return say("it fails: ", "出错：") + outcome.failure
    rows, at, entropy = sample_of(place)
    columns = [[*sent.columns, sent.target][index] for index in at]
    data = list(zip(*(np.array(column.cells(), object)[rows] for column in columns)))
    theirs = [scalar(each) for each in np.ravel(outcome.value)]
    labels = [""]
    if name == "getGain":
        ours: list[Any] = [port.getGain(entropy, data, index) for index in range(len(at) - 1)]
        labels = [f"{column.name}: " for column in columns]
    else:
        ours = [port.bestFeature(data) + 1 if name == "bestFeature" else getattr(port, name)(data)]
    if len(theirs) != len(ours):
        known = say(", as the source's does (defect 3)", "，与源程序的缺陷 3 相同") * (
            name == "mostType"
        )
        return (
            say(
                f"it returns {len(theirs)} values, not {len(ours)}",
                f"返回了 {len(theirs)} 个值，应为 {len(ours)} 个",
            )
            + known
        )
    for label, their, our in zip(labels, theirs, ours):
        numeric = isinstance(their, int | float) and isinstance(our, float)
        if abs(their - our) <= 1e-9 if numeric else spell(their) == spell(our):
            continue
        given, right = (_shown(name, each, columns, place) for each in (their, our))
        cause = _cause(their, our)
        if (
            name == "bestFeature"
            and their in range(1, len(at))
            and place.ranking.tied[at[int(their) - 1]]
        ):
            cause = " [tie]"
        return (
            label
            + say(f"it gives {given}, and the port {right}", f"结果是 {given}，id3port 是 {right}")
            + cause
        )
    return None


def _shown(name: str, value: Any, columns: list[Any], place: Place) -> str:
    if name == "bestFeature" and isinstance(value, int | float) and value in range(1, len(columns)):
        return f"{spell(value)} ({columns[int(value) - 1].name})"
    if name == "mostType" and spell(value) in columns[-1].categories:
        return place.table.classes[columns[-1].categories.index(spell(value))]
    return f"{value:.6g}".replace("nan", "NaN") if isinstance(value, float) else spell(value)


def _cause(theirs: Any, ours: Any) -> str:
    if not isinstance(theirs, float) or not isinstance(ours, float):
        return ""
    replays = {
        "nan-entropy": math.nan,
        "natural-log": ours * math.log(2),
        "log10": ours * math.log10(2),
    }
    causes = [
        cause for cause, value in replays.items() if np.isclose(theirs, value, equal_nan=True)
    ]
    return "".join(f" [{cause}]" for cause in causes[:1])


def suspects(
    failure: str, table: Table, tree: Tree, findings: Sequence[Finding], say: Wording
) -> list[tuple[str, str]]:
    """The known defects that this table sets off; of those, the ones that fit the error, if any do."""
    triggered = list(_triggered(table, tree, findings, say))
    fitting = [each for each in triggered if re.search(each[0], failure, re.I)]
    return [each[1:] for each in fitting or triggered]


def _triggered(
    table: Table, tree: Tree, findings: Sequence[Finding], say: Wording
) -> Iterator[tuple[str, str, str]]:
    """A pattern for the error that it raises, the cause, and the advice. See docs/parity.md."""
    if any("[nan-entropy]" in finding.message for finding in findings):
        yield "", "nan-entropy", say("Defect 1: ", "缺陷 1：") + say(*ADVICE["nan-entropy"])
    if table.kinds.sum() > 1:
        advice = say(*ADVICE["threshold-overwrite"])
        yield (
            "recursion|finish|one row|index|subscripts",
            "threshold-overwrite",
            say("Defect 2: ", "缺陷 2：") + advice,
        )
    if not rules.is_pure(tree.counts[tree.attribute == NONE].T).all():
        yield "assign|struct", "unexplained", say(
            "Defect 4: equal rows have different classes, and the source then assigns to an empty "
            "struct. Write node(1).value, and make mostType return one class.",
            "缺陷 4：有属性相同而类别不同的样本，源程序此时给空结构体赋值。应写 node(1).value，并让 mostType 只返回一个类别。",
        )  # fmt: skip
    for column in [table.target, *table.columns]:
        pairs = combinations(column.categories[:60], 2)
        if pair := next((p for p in pairs if compare_text(*p, "utf-16-le") == "error"), None):
            yield "nonconformant|dimensions|sizes", "unexplained", say(
                f"Defect 6: == fails on texts of unequal length, such as {pair[0]} and {pair[1]}. Use strcmp.",
                f"缺陷 6：== 不能比较长度不同的文本，如 {pair[0]} 和 {pair[1]}。应使用 strcmp。",
            )  # fmt: skip
            break
    if table.kinds.any():
        yield "cell|unique", "unexplained", say(
            "Defect 7: the source takes only text cells, and this table has continuous columns.",
            "缺陷 7：源程序只能处理文本单元格，而这张表有连续属性。",
        )  # fmt: skip
    if (tree.score == 0).any():
        yield "index", "unexplained", say(
            "Defect 10: at some node every gain is 0, so a search that starts from 0 finds no attribute.",
            "缺陷 10：某个结点上所有增益都是 0，从 0 开始比较就选不出属性。",
        )  # fmt: skip
