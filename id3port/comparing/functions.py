"""The user's functions beside the port's, at a sample of the tree's nodes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import port
from ..options import Growing
from ..reading.matfile import scalar
from ..replay import Place, Rows, replay
from ..table import Table
from ..text import Wording, spell
from ..tree import Tree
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
        given = say("given the right entropy", "传入正确的熵时")
        labels = [f"{column.name}, {given}: " for column in columns]
    else:
        ours = [port.bestFeature(data) + 1 if name == "bestFeature" else getattr(port, name)(data)]
    if len(theirs) != len(ours):
        given, right = str(len(theirs)), str(len(ours))
        text = say(
            f"it returns {given} values, not {right}", f"返回了 {given} 个值，应为 {right} 个"
        )
        known = say(", as the source's does (defect 3)", "，与源程序的缺陷 3 相同")
        return text + known * (name == "mostType")
    for label, their, our in zip(labels, theirs, ours):
        numeric = isinstance(their, int | float) and isinstance(our, float)
        if abs(their - our) <= 1e-9 if numeric else spell(their) == spell(our):
            continue
        given, right = (_shown(name, each, columns, place) for each in (their, our))
        text = say(f"it gives {given}, and the port {right}", f"结果是 {given}，id3port 是 {right}")
        is_column = name == "bestFeature" and their in range(1, len(at))
        is_tie = is_column and place.ranking.tied[at[int(their) - 1]]
        return label + text + (" [tie]" if is_tie else _cause(their, our))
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
