"""Sentences that both a worked solution and a verdict need."""

from ..options import Growing
from ..text import Wording
from .places import Place


def where(place: Place, say: Wording) -> str:
    return say.path([test.node(place.table).condition() for test in place.path()])


def row_list(ids: list[str], say: Wording, most: int | None = 40) -> str:
    more = len(ids) - len(ids[:most])
    return ", ".join(ids[:most]) + say(f" and {more:,} more", f" 等 {len(ids):,} 个") * bool(more)


def why_stop(reason: str, options: Growing, say: Wording) -> str:
    """`reason` is one of `Place.stop`, or "max-nodes"."""
    depth, nodes = options.max_depth, options.max_nodes
    rows, gain = options.min_rows, options.min_gain
    english, chinese = {
        "empty": ("no row takes this branch", "没有样本进入这个分支"),
        "pure": ("all its rows have one class", "样本全属于同一类别"),
        "alike": (
            "no attribute is left on which its rows differ",
            "属性已用完，或样本在剩余属性上取值都相同",
        ),
        "max-depth": (f"it is at the depth limit of {depth}", f"已达到最大深度 {depth}"),
        "min-rows": (f"a split needs {rows} rows", f"样本数少于 {rows}"),
        "min-gain": (f"no split gains more than {gain}", f"没有划分的增益超过 {gain}"),
        "max-nodes": (
            f"its branches would take the tree past {nodes} nodes",
            f"再划分就会超过 {nodes} 个结点",
        ),
    }[reason]
    return say(english, chinese)


def tie_rule(place: Place, options: Growing, winner: int, say: Wording) -> str:
    """What settles a tie between attributes at this node."""
    table, tied = place.table, place.ranking.tied
    if winner in options.preferred(table):
        return say("--prefer names it", "它是 --prefer 指定的")
    if options.ties:
        end = say(options.ties, "最前" if options.ties == "first" else "最后")
        return say(f"--ties takes the {end} column", f"按 --ties 取{end}一列")
    if options.convention == "textbook":
        return say("the textbook convention takes the first column", "按 textbook 约定取最前一列")
    categorical = (tied > table.kinds).nonzero()[0]
    if not len(categorical):
        return say(
            "of continuous attributes the matlab convention takes the first",
            "按 matlab 约定在连续属性中取最前一列",
        )
    if winner != categorical[-1]:
        return say(
            "rounding makes its gain larger in the last bit, and the MATLAB source's >= sees that",
            "浮点舍入使它的增益在末位略大，MATLAB 源程序的 >= 因此选中它",
        )
    return say(
        "the matlab convention takes the last categorical column",
        "按 matlab 约定取最后一个离散属性",
    )


def class_rule(options: Growing, say: Wording) -> str:
    if options.convention == "textbook":
        return say(
            "the textbook convention takes the first seen", "按 textbook 约定取表中先出现的类别"
        )
    return say(
        "the matlab convention takes the first in sort order", "按 matlab 约定取排序靠前的类别"
    )
