"""Judging an answer's own tree, node by node. Any choice among ties passes unless a rule is named."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..answers.model import Answer, Twig
from ..answers.vocabulary import Vocabulary
from ..errors import InputError
from ..exercise import Exercise
from ..pruning import keeps_split
from ..reasons import class_rule, row_list, tie_rule, why_stop
from ..replay import KNOWN, Place, Rows, Test
from ..rules import TOLERANCE
from ..table import Column, Table
from ..text import Wording, some, spell
from . import mistakes, pruned
from .claims import fault_in
from .splits import Parting, on_paper, parting


class Problem(NamedTuple):
    path: list[str]
    message: str
    mistakes: tuple[str, ...] = ()
    twig: Twig | None = None


def with_ids(table: Table) -> Table:
    """The table with its id column put back, last, so that answers may speak of it."""
    if not table.id_columns:
        return table
    codes: dict[str, int] = {}
    data = np.array([codes.setdefault(table.row_id(row), len(codes)) for row in range(len(table))])
    return replace(
        table, columns=[*table.columns, Column(table.id_columns[-1], tuple(codes), data)]
    )


@dataclass
class Court:
    """What all the answers to one exercise are held against."""

    words: Vocabulary
    root: Place
    say: Wording

    @classmethod
    def of(cls, exercise: Exercise) -> "Court":
        options, table = exercise.growing, with_ids(exercise.table)
        if options.prune and options.max_nodes is not None:
            raise InputError(
                "a tree cannot be judged under both --max-nodes and --prune: once it is pruned, "
                "there is no telling where the limit stopped it"
            )
        held = Rows.all_of(exercise.validation) if options.prune and exercise.validation else None
        ids = frozenset(range(len(exercise.table.columns), len(table.columns)))
        root = Place(Rows.all_of(table), options, held, ids)
        return cls(Vocabulary(table, exercise.wording.class_names), root, exercise.wording)


class Judge:
    def __init__(self, court: Court, answer: Answer) -> None:
        self.say, self.root = court.say, court.root
        self.table, self.options = court.root.table, court.root.options
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        if answer.tree:
            try:
                self._tree(answer.tree)
            except RecursionError:
                raise InputError("the tree is too deep for its post-pruning to be judged") from None
        self._claims(answer)
        self.problems.sort(key=lambda problem: len(problem.path))

    def _fault(
        self, twig: Twig | None, place: Place, text: str, causes: Iterable[str] = ()
    ) -> None:
        path = [test.text(self.table) for test in place.path() if test.operator != KNOWN]
        self.problems.append(Problem(path, text, tuple(dict.fromkeys(causes)), twig))

    def _claims(self, answer: Answer) -> None:
        places = [
            self.root if self.root.held is None else replace(self.root, held=None, _children={})
        ]
        path: tuple[Test, ...] = ()
        for claim in dict.fromkeys(answer.claims):
            shared = next((at for at, (a, b) in enumerate(zip(path, claim.path)) if a != b), None)
            shared, path = min(len(path), len(claim.path)) if shared is None else shared, claim.path
            places[shared:] = accumulate(path[shared:], Place.child, initial=places[shared])
            if fault := fault_in(claim, places[-1], self.say):
                self._fault(None, places[-1], *fault)

    def _tree(self, tree: Twig) -> None:
        limit, say = self.options.max_nodes, self.say
        if limit is not None:
            self.sizes = list(accumulate(Counter(depth for _, depth in tree.walk()).values()))
            self.has_all_branches = self.options.wanted_branches != "present" and all(
                len(twig.tests) >= len(self.table.columns[twig.tests[0].attribute].categories)
                for twig, _ in tree.walk()
                if twig.children
            )
            if self.sizes[-1] > limit:
                text = say(
                    f"It has {self.sizes[-1]} nodes, and the limit is {limit}.",
                    f"共 {self.sizes[-1]} 个结点，超过了上限 {limit}。",
                )
                self._fault(tree, self.root, text)
        stack, splits = [(tree, self.root)], []
        while stack:
            twig, place = stack.pop()
            if not twig.children:
                self._leaf(twig, place)
            elif below := self._split(twig, place):
                stack += reversed(below)
                splits += [(twig, place, below)] if self.options.prune else []
        self._pruned_splits(splits)

    def _name(self, label: int | None) -> str:
        return "null" if label is None else self.say.label(self.table.classes[label])

    def _tally(self, place: Place) -> str:
        return self.say.counts(self.table.classes, place.rows.counts.tolist())

    def _scored(self, place: Place, split: int, test: Test | None = None) -> str:
        """纹理 (gain 0.381)"""
        found, criterion = place.candidates, self.options.criterion
        score = self.say.number(found.score(criterion)[split])
        return f"{place.split_name(split, test)} ({self.say.criterion(criterion)} {score})"

    def _best(self, place: Place) -> str:
        best = place.ranking.best[place.ranking.tied][:5].tolist()
        return self.say(" or ", " 或 ").join(self._scored(place, split) for split in best)

    def _leaf(self, twig: Twig, place: Place) -> None:
        say, given = self.say, self._name(twig.label)
        if not place.stop and self._stops_early(twig, place):
            return
        if twig.label not in place.labels:
            right, tally = self._name(place.labels[0]), self._tally(place)
            text = say(
                f"The leaf says {given}, but should say {right} ({tally})",
                f"叶结点标为 {given}，应为 {right}（{tally}）",
            )
            rule = f": {class_rule(self.options, say)}" * (twig.label in place.majorities)
            self._fault(twig, place, text + rule + say(".", "。"))

    def _stops_early(self, twig: Twig, place: Place) -> bool:
        say, options, tally = self.say, self.options, self._tally(place)
        if options.max_nodes is not None:
            widths = place.candidates.branches
            if self.has_all_branches and not options.binary:
                widths = np.array([len(c.categories) or 2 for c in self.table.columns])[
                    place.candidates.attribute
                ]
            size = self.sizes[min(place.depth + 1, len(self.sizes) - 1)]
            if size + widths[place.allowed].max() > options.max_nodes:
                return False
        text = say(
            f"Growth stops too early: the rows here ({tally}) can still be split on {self._best(place)}.",
            f"过早停止生长：这里的样本（{tally}）还可以按 {self._best(place)} 划分。",
        )
        if options.prune:
            label = twig.label if twig.label in place.labels else place.labels[0]
            if not (scores := pruned.why_not_cut(place, label or 0)):
                return False
            text += self._pruning_says(say("keeps this split", "会保留这次划分"), *scores)
        self._fault(twig, place, text, mistakes.behind_leaf(twig, place))
        return True

    def _pruning_says(self, verdict: str, as_leaf: float, as_split: float) -> str:
        leaf, split = self.say.count(as_leaf), self.say.count(as_split)
        return self.say(
            f" Pruning {verdict}: it gets {split} validation rows right here, and a leaf {leaf}.",
            f"剪枝{verdict}：划分后这里分对 {split} 个验证样本，不划分是 {leaf} 个。",
        )

    def _split(self, twig: Twig, place: Place) -> list[tuple[Twig, Place]]:
        """The children that have rows, if they are worth judging."""
        say, parts = self.say, parting(twig, place)
        for child, test in zip(twig.children, twig.tests):  # 0.20450000000000002 is 0.2045
            if math.isclose(
                (tidy := on_paper(test, place, parts.split)).operand, test.operand, rel_tol=1e-14
            ):
                child.test = tidy
        name = self.table.names[parts.attribute]
        # Some programs use up the attributes on which all rows agree, one branch at a time.
        idle = parts.values == 1 and not self.table.kinds[parts.attribute]
        if place.stop and not (place.stop == "alike" and idle and not self.options.convention):
            if name not in self.table.id_columns or place.stop != "alike":
                reason = why_stop(place.stop, self.options, say)
                text = say(
                    f"It splits on {name}, but should be a leaf: {reason}.",
                    f"按 {name} 划分了，但这里应是叶结点：{reason}。",
                )
                self._fault(twig, place, text)
                return []
        is_right = self._choice(twig, place, parts, idle)
        if name in self.table.id_columns:
            return []
        self._branches(twig, place, parts)
        below = []
        for child, test, group in zip(twig.children, twig.tests, parts.groups):
            reached = place.child(on_paper(test, place, parts.split) if is_right else test)
            if group:
                below.append((child, reached))
            elif is_right:
                self._empty(child, reached, place)
        return below

    def _choice(self, twig: Twig, place: Place, parts: Parting, idle: bool) -> bool:
        say, ranking, split, options = self.say, place.ranking, parts.split, self.options
        name, is_id = (
            self.table.names[parts.attribute],
            self.table.names[parts.attribute] in self.table.id_columns,
        )
        threshold = min(twig.tests) if self.table.kinds[parts.attribute] else None
        if idle and not is_id and ranking.merit.max() <= TOLERANCE and not place.ties_are_settled:
            return True
        if split is not None and place.allowed[split]:
            midpoint = place.candidates.point[split].item()
            if threshold and threshold.operand != midpoint:
                given, point = threshold.node(self.table).condition(), spell(midpoint)
                self.notes.append(
                    say(
                        f"{given} parts the rows as the midpoint {point} does.",
                        f"{given} 与中位点 {point} 的划分效果相同。",
                    )
                )
            return True
        if split is not None and ranking.good[split]:
            wanted = int(place.allowed.argmax())
            rule = tie_rule(place, options, place.winner, say)
            if place.candidates.attribute[wanted] == parts.attribute:
                rule = say(
                    "the convention takes the first of equal splits", "约定取并列划分中的第一个"
                )
            given, best = self._scored(place, split, threshold), place.split_name(wanted)
            text = say(
                f"{given} ties for the best, but {rule}: {best}.",
                f"{given} 并列最优，但{rule}：{best}。",
            )
            self._fault(twig, place, text)
            return False
        best = self._best(place)
        if is_id:
            text = say(
                f"It splits on {name}, which only numbers the rows.",
                f"按 {name} 划分了，但它只是样本的编号。",
            )
        elif split is not None:
            given = self._scored(place, split, threshold)
            text = say(f"It splits on {given}.", f"按 {given} 划分了。")
        elif threshold:
            given = threshold.node(self.table).condition()
            text = say(
                f"{given} leaves all the rows on one side.", f"{given} 把所有样本分到了同一边。"
            )
        elif options.binary:
            text = say(
                f"{name} does not part one value from the rest, as --binary asks.",
                f"{name} 没有按 --binary 的要求二分。",
            )
        else:
            text = say(
                f"A branch of {name} takes several values (for CART, say --binary).",
                f"{name} 的一个分支包含多个取值（CART 请加 --binary）。",
            )
        text += say(f" The best is {best}.", f"最优的是 {best}。") * bool(best)
        self._fault(twig, place, text, mistakes.behind_split(twig, place, parts))
        return False

    def _branches(self, twig: Twig, place: Place, parts: Parting) -> None:
        """Each value that is present needs one branch."""
        say, column = self.say, self.table.columns[parts.attribute]
        taken = np.bincount([at for group in parts.groups for at in group], minlength=parts.values)
        values = place.candidates.values[parts.attribute]
        for faulty, english, chinese in (
            (taken == 0, "no branch", "没有分支"),
            (taken > 1, "several branches", "有多个分支"),
        ):
            if faulty.any():
                cells, _ = place.rows.values(parts.attribute)
                rows = place.rows.index[np.isin(cells, values[faulty])].tolist()
                ids = row_list(list(map(self.table.row_id, rows)), say, 12)
                named = some(list(dict.fromkeys(map(column.cell, rows))))
                text = say(
                    f"{column.name} has {english} for {named} (rows {ids}).",
                    f"{column.name} 的取值 {named} {chinese}（样本 {ids}）。",
                )
                self._fault(twig, place, text)
        if self.options.wanted_branches == "all" and taken.all() and not self.options.binary:
            codes = {*values.tolist(), *(test.operand for test in twig.tests)}
            if absent := some(
                [value for code, value in enumerate(column.categories) if code not in codes]
            ):
                text = say(
                    f"{column.name} has no branch for {absent}. The options ask for every value to have one, even without rows.",
                    f"{column.name} 的取值 {absent} 没有分支。所选约定要求每个取值都有分支，即使没有样本。",
                )
                self._fault(twig, place, text)

    def _empty(self, twig: Twig, place: Place, parent: Place) -> None:
        say, right = self.say, self._name(parent.labels[0])
        if self.options.wanted_branches == "present":
            text = say(
                "No row takes this branch, and the options ask for none such.",
                "这个分支没有样本，所选约定不要空分支。",
            )
            self._fault(twig, place, text)
        elif twig.children or twig.label not in [
            *parent.labels,
            *[None] * (not self.options.convention),
        ]:
            text = say(
                f"No row takes this branch, so it is a leaf with its parent's majority, {right} ({self._tally(parent)}).",
                f"这个分支没有样本，应是叶结点，取父结点的多数类 {right}（{self._tally(parent)}）。",
            )
            self._fault(twig, place, text)

    def _pruned_splits(self, splits: list[tuple[Twig, Place, list[tuple[Twig, Place]]]]) -> None:
        """From the leaves up, since post-pruning weighs whole subtrees."""
        scores: dict[Twig, float] = {}
        for twig, place, below in reversed(splits):
            total = 0.0
            for child, reached in below:
                own = dict(zip(reached.labels, pruned.as_leaf(reached)))
                total += scores.get(
                    child, own.get(-1 if child.label is None else child.label, max(own.values()))
                )
            choices = pruned.weigh(place, [reached for _, reached in below], total).values()
            if self.options.prune == "post":
                scores[twig] = max(as_split for _, as_split in choices)
            if not any(keeps_split(self.options, *choice) for choice in choices):
                text = self._pruning_says(
                    self.say("cuts this split", "会去掉这次划分"), *next(iter(choices))
                )
                self._fault(twig, place, text.strip())
