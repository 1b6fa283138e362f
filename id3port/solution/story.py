"""A solution from start to finish: each node in turn, the pruning, and the tree."""

from collections.abc import Iterator

import numpy as np

from .. import exports, progress, rules
from ..exercise import Exercise
from ..replay import Place, Rows, replay
from ..replay.reasons import class_rule, tie_rule, where, why_stop
from ..tree import NONE, Tree
from .document import Block, Grid, Heading, Verbatim
from .working import Working, definitions

_BUDGET = 400  # splits × attributes that are worked through unless the user asks for more
_MOST_DECISIONS = 200
_METHODS = {
    "gain": ("the highest information gain (ID3)", "信息增益最大的属性（ID3）"),
    "gain-ratio": ("the highest gain ratio", "增益率最大的属性"),
    "c45": (
        "the highest gain ratio among those with at least the average gain (C4.5)",
        "信息增益不低于平均值的属性中增益率最大的（C4.5）",
    ),
    "gini": ("the lowest Gini index (CART)", "基尼指数最小的属性（CART）"),
}


def depth_to_work(exercise: Exercise, tree: Tree, budget: int) -> int:
    """The deepest level whose nodes are worked through."""
    showing, table = exercise.showing, exercise.table
    if showing.draw_depth is not None or showing.full:
        return int(tree.depth.max()) if showing.draw_depth is None else showing.draw_depth
    # A thousand rows cost as much as one more split, and a leaf a tenth of an attribute.
    cost = (tree.attribute != NONE) * len(table.columns) * (1 + tree.weight / 1000) + 0.1
    return max(0, int((np.cumsum(np.bincount(tree.depth, cost)) <= budget).sum()) - 1)


class Story:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.say, self.options = exercise, exercise.wording, exercise.growing
        self.tree = exercise.unpruned
        self.decisions = exercise.pruned.decisions if exercise.pruned else []
        # Pre-pruning never grows what lies below a split that it rejects.
        self.rejected = {
            each.node for each in self.decisions if each.cut and self.options.prune == "pre"
        }
        self.numbers: dict[int, int] = {}

    def blocks(self) -> Iterator[Block]:
        exercise, say, tree = self.exercise, self.say, self.tree
        table, method = exercise.table, say(*_METHODS[self.options.criterion])
        yield Heading(1, say("Worked solution: ", "决策树求解过程：") + table.source)
        yield say(f"Each node splits on the attribute with {method}.", f"每个结点选取{method}。")
        yield from definitions(self.options.criterion, table.has_missing, say)

        grown = exercise.tree if self.rejected else tree
        depth, ungrown_until = depth_to_work(exercise, grown, _BUDGET), 0
        for node, place in replay(tree, Place(Rows.all_of(table), self.options), depth):
            if node >= ungrown_until:
                progress.report(f"working out node {node + 1:,}")
                yield from self._node(node, place)
                ungrown_until = tree.end[node] if node in self.rejected else 0
        if self.decisions:
            yield from self._pruning()

        yield Heading(2, say("Result", "结果"))
        if depth < grown.depth.max():
            yield say(
                f"The working stops at depth {depth} of {grown.depth.max()}. --draw-depth N shows "
                "N levels and --full all of them; id3port tree prints the whole tree.",
                f"树共 {grown.depth.max()} 层，以上只算到第 {depth} 层。--draw-depth N 给出 N 层，"
                "--full 给出全部；id3port tree 打印整棵树。",
            )
        else:
            yield Verbatim(list(exports.text(exercise.tree, say)))
        if exercise.pruned and exercise.validation:
            accuracy = say.accuracy(exercise.pruned.right, len(exercise.validation))
            yield say("Validation accuracy: ", "验证集精度：") + accuracy

    def _node(self, node: int, place: Place) -> Iterator[Block]:
        say, work = self.say, Working(place, self.say, self.exercise.showing.full)
        number = self.numbers[node] = len(self.numbers) + 1
        yield Heading(2, say(f"Node {number}: ", f"结点 {number}：") + where(place, say))
        if len(place.rows):
            ids, tally = work.ids(place.rows), work.tally(place.rows.counts)
            yield say(f"Rows {ids}. Classes {tally}.", f"样本 {ids}。类别 {tally}。")
            yield work.impurity("D", place.rows.counts)
        if place.stop in (None, "min-gain"):
            yield from work.attributes()
            yield from self._choice(place, work)
        if node in self.rejected:
            yield self._leaf(
                node, place, say("pre-pruning rejects this split", "预剪枝禁止了这次划分")
            )
        elif self.tree.attribute[node] == NONE:
            yield self._leaf(node, place, why_stop(place.stop or "max-nodes", self.options, say))

    def _choice(self, place: Place, work: Working) -> Iterator[Block]:
        say, ranking, found, criterion = self.say, place.ranking, place.candidates, work.criterion
        if criterion == "c45":
            mean = say.number(rules.average_gain(found.gain[ranking.best], ranking.usable))
            names = say.join(
                place.table.names[at] for at in np.flatnonzero(ranking.merit > -np.inf)
            )
            yield say(
                f"On average they gain {mean}, which is reached by {names}.",
                f"平均增益是 {mean}，不低于它的有{names}。",
            )
        split = ranking.best[place.winner]
        name, score = place.split_name(split), say.number(found.score(criterion)[split])
        yield say(
            f"The best is {name}, with {say.criterion(criterion)} {score}.",
            f"最优的是 {name}，其{say.criterion(criterion)}为 {score}。",
        )
        if others := [
            place.split_name(each) for each in ranking.best[ranking.tied] if each != split
        ]:
            rivals, rule = say.join(others), tie_rule(place, self.options, place.winner, say)
            yield say(
                f"It ties with {rivals}, and any of them is right. Here {rule}.",
                f"它与 {rivals} 并列，选哪个都对。这里{rule}。",
            )
        if found.branches[split] == 1:
            yield say(
                "No attribute gains anything. This one has a single value here, so the rows go on "
                "together.",
                "所有属性的增益都是 0。该属性在此只有一个取值，样本全部进入同一分支。",
            )
        own = found.of(place.winner)
        if len(own) > 2 - place.table.kinds[place.winner] and ranking.good[own].sum() > 1:
            rivals = say.join(place.split_name(each) for each in own[ranking.good[own]][1:11])
            yield say(
                f"Just as good is {rivals}; the first is taken.",
                f"{rivals} 同样好，这里取最前的一个。",
            )

    def _leaf(self, node: int, place: Place, reason: str) -> str:
        say = self.say
        label = say.label(self.tree.classes[self.tree.label[node]])
        text = say(f"This is a leaf, because {reason}. ", f"{reason}，所以这是叶结点。")
        if place.stop == "pure":
            return text + say(f"Its class is {label}.", f"类别为 {label}。")
        if place.stop == "empty":
            return text + say(
                f"It takes its parent's majority, {label}.", f"取父结点的多数类 {label}。"
            )
        if len(place.majorities) > 1:
            rule = class_rule(self.options, say)
            return text + say(
                f"The classes tie, and {rule}: {label}.", f"各类别并列，{rule}：{label}。"
            )
        return text + say(f"It takes the majority, {label}.", f"取多数类 {label}。")

    def _pruning(self) -> Iterator[Block]:
        say, rows, pre = self.say, len(self.exercise.validation or ()), self.options.prune == "pre"
        if pre:
            yield Heading(2, say("Pre-pruning", "预剪枝"))
            yield say(
                "From the root down, a split is made only if the validation accuracy rises.",
                "从根结点向下考察：只有验证集精度提高才划分。",
            )
            verdicts = say("split", "划分"), say("do not split", "禁止划分")
        else:
            equal = self.options.prune_on_equal
            yield Heading(2, say("Post-pruning", "后剪枝"))
            yield say(
                "From the deepest split up, a subtree becomes a leaf if the validation accuracy "
                + ("does not fall." if equal else "rises."),
                f"从最深的结点向上考察：若验证集精度{'不下降' if equal else '提高'}，"
                "就把子树换成叶结点。",
            )
            verdicts = say("keep", "不剪枝"), say("prune", "剪枝")
        grid = [say("node before after decision", "结点 之前 之后 决策").split()]
        shown = self.decisions[: None if self.exercise.showing.full else _MOST_DECISIONS]
        for node, before, after, cut in shown:
            path = say.path([self.tree.nodes[each].condition() for each in self.tree.path(node)])
            name = f"{self.numbers.get(node, '')} ({path})".lstrip()
            grid.append(
                [name, say.accuracy(before, rows), say.accuracy(after, rows), verdicts[cut]]
            )
        yield Grid(grid)
        if more := len(self.decisions) - len(shown):
            yield say(
                f"--full lists {more:,} more decisions.", f"--full 列出其余 {more:,} 个决策。"
            )
