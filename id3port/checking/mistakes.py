"""Known mistakes. One is named only if replaying it gives what the answer has."""

from collections.abc import Iterator

import numpy as np

from .. import rules
from ..answers.model import Twig
from ..options import CHOICES
from ..replay import Candidates, Place
from ..rules import Array
from ..text import spell
from .splits import Parting

ADVICE = {
    "nan-entropy": (
        "0·log2(0) came out as NaN, so a split with a pure branch can never win. Leave out the "
        "classes that have no rows: their term is 0.",
        "0·log2(0) 算成了 NaN，带纯分支的划分因此永远不会被选中。"
        "应跳过样本数为 0 的类别，该项约定为 0。",
    ),
    "threshold-overwrite": (
        "The threshold belongs to a later continuous attribute. Store a threshold only when its "
        "attribute becomes the best so far.",
        "这个阈值属于后面的另一个连续属性。只有当某属性成为目前最优时，才保存它的阈值。",
    ),
    "natural-log": (
        "The logarithm is the natural one. Use log2: in MATLAB and Python, log is ln.",
        "用了自然对数。应使用 log2：MATLAB 和 Python 里的 log 是 ln。",
    ),
    "log10": (
        "The logarithm is to base 10, as on a calculator's log key. Use log2(p) = ln(p)/ln(2).",
        "用了以 10 为底的对数（计算器上的 log 键）。应使用 log2(p) = ln(p)/ln(2)。",
    ),
    "unweighted": (
        "The branches were not weighted. Multiply each by its share of the rows, |Dv|/|D|.",
        "各分支没有加权。每个分支应乘以它的样本比例 |Dv|/|D|。",
    ),
    "ratio-over-entropy": (
        "The gain was divided by Ent(D). Divide it by IV(a), the entropy of the values of a.",
        "增益除以了 Ent(D)。应除以 IV(a)，即该属性取值的熵。",
    ),
    "other-criterion": (
        "This is what another criterion gives. If the exercise asks for that one, say --criterion.",
        "这是另一种划分准则的结果。若题目要求的正是它，请加上 --criterion。",
    ),
    "id-column": (
        "The row ids were taken for an attribute, and they win every split. Drop that column.",
        "把编号当成了属性，它的增益总是最大。应先去掉编号列。",
    ),
    "continuous-once": (
        "A continuous attribute was dropped after one use. Keep it: it may split again below.",
        "连续属性用过一次就被删掉了。应保留它：后代结点还可以用它划分。",
    ),
    "text-compare": (
        "MATLAB's ~= compares text character by character, so classes that share a character look "
        "equal and growth stops. Use ~strcmp(a, b).",
        "MATLAB 的 ~= 逐字符比较，含相同字符的类别被当成同一类，树就不再生长。"
        "应使用 ~strcmp(a, b)。",
    ),
}


def faulty_gains(found: Candidates, gini: bool) -> Iterator[tuple[str, Array]]:
    """Every split's gain, or fall in Gini, as each slip of arithmetic would have it."""
    splits, impurity = found.splits, rules.gini if gini else rules.entropy
    before, summed = impurity(splits.known), splits.total(impurity(splits.counts))
    yield "unweighted", before - summed / np.maximum(found.branches, 1)
    yield "unweighted", before - summed
    # A program may loop over all the table's classes, or over those at the node.
    for counts in () if gini else (splits.counts, splits.counts[found.rows.counts > 0]):
        yield "nan-entropy", np.where(splits.total((counts == 0).any(0)) > 0, np.nan, found.gain)


def behind_split(twig: Twig, place: Place, parts: Parting) -> Iterator[str]:
    criterion, found, ranking = place.options.criterion, place.candidates, place.ranking
    if place.table.names[parts.attribute] in place.table.id_columns:
        # Its gain is the whole entropy, so only a ratio can hold it back.
        ratio = found.gain_ratio[ranking.best[parts.attribute]]
        if criterion in ("gain", "gini") or ratio >= ranking.merit.max() - rules.TOLERANCE:
            yield "id-column"
        return
    worths = [found.worth(criterion)]
    for name, gains in faulty_gains(found, criterion == "gini"):
        worth = np.nan_to_num(gains, nan=-np.inf)
        worths += [worth] * (name == "nan-entropy")
        # A loop that starts from the first attribute's NaN never finds anything larger.
        stuck = (
            parts.attribute == ranking.usable.argmax()
            and np.isnan(gains[found.of(parts.attribute)]).all()
        )
        if stuck or (parts.split is not None and place.rank(criterion, worth).good[parts.split]):
            yield name
    if ranking.tied[parts.attribute] and place.table.kinds[parts.attribute]:
        threshold = twig.tests[0].operand
        unit = 10.0 ** -max(3, len(spell(threshold).partition(".")[2])) + rules.TOLERANCE
        later = place.table.kinds[found.attribute] & (found.attribute > parts.attribute)
        for worth in worths:
            theirs = later & found.as_good_as_any(worth) & (worth > -np.inf)
            if (abs(found.point[theirs] - threshold) <= unit).any():
                yield "threshold-overwrite"
    if parts.split is None:
        return
    if criterion in ("gain-ratio", "c45") and place.rank("gain").good[parts.split]:
        yield "ratio-over-entropy"
    if criteria_for(place, parts.split):
        yield "other-criterion"
    if place.rank(criterion, barred=_cut_above(place)).good[parts.split]:
        yield "continuous-once"


def criteria_for(place: Place, split: int | None) -> list[str]:
    """Those under which a split is among the best."""
    return [
        each for each in CHOICES["criterion"] if split is not None and place.rank(each).good[split]
    ]


def behind_leaf(twig: Twig, place: Place) -> Iterator[str]:
    """Why growth may have stopped too early."""
    rest = place.rank(place.options.criterion, barred=_cut_above(place))
    if not (rest.usable & (place.candidates.branches[rest.best] > 1)).any():
        yield "continuous-once"
    first = int(place.rows.classes[0])
    names = [place.table.classes[each] for each in np.flatnonzero(place.rows.counts)]
    for encoding in ("utf-16-le", "utf-8") if twig.label == first else ():  # MATLAB's, Octave's
        if all(
            compare_text(place.table.classes[first], name, encoding) in ("equal", "overlap")
            for name in names
        ):
            yield "text-compare"


def _cut_above(place: Place) -> Array:
    barred = np.zeros(len(place.table.columns), bool)
    barred[[test.attribute for test in place.path()]] = True
    return barred & place.table.kinds


def compare_text(first: str, second: str, encoding: str) -> str:
    """What `first == second` is in MATLAB (UTF-16) or Octave (UTF-8), unit by unit."""
    unit = np.uint8 if encoding == "utf-8" else np.uint16
    left, right = (
        np.frombuffer(text.encode(encoding, "replace"), unit) for text in (first, second)
    )
    if len(left) != len(right) and 1 not in (len(left), len(right)):
        return "error"
    same = left == right
    return "equal" if same.all() else "overlap" if same.any() else "different"
