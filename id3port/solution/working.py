"""The working at one node, formula by formula, with the fractions put in."""

import fractions
from collections.abc import Iterable, Iterator

import numpy as np

from .. import rules
from ..replay import KNOWN, SCORES, Place, Rows, Test
from ..replay.reasons import row_list
from ..rules import Array
from ..text import Wording
from .document import Block, Call, Formula, Fraction, Grid, Heading, Log2, Square, Term

NAMES = {
    "gain": "Gain",
    "intrinsic_value": "IV",
    "gain_ratio": "Gain_ratio",
    "gini_index": "Gini_index",
}
_MOST_BRANCHES, _MOST_THRESHOLDS, _BEST_THRESHOLDS = 30, 200, 10


def definitions(criterion: str, has_missing: bool, say: Wording) -> Iterator[Block]:
    share, score = Fraction("|Dv|", "|D|"), Call("Gain", "D, a")
    if criterion == "gini":
        yield Formula([[Call("Gini", "D")], ["1", "-", "Σ", Square("p")]])
        yield Formula([[Call("Gini_index", "D, a")], ["Σ", share, "×", Call("Gini", "Dv")]])
    else:
        yield Formula([[Call("Ent", "D")], ["-", "Σ", "p", Log2("p")]])
        yield Formula([[score], [Call("Ent", "D"), "-", "Σ", share, "×", Call("Ent", "Dv")]])
    if SCORES[criterion] == "gain_ratio":
        yield Formula([[Call("IV", "a")], ["-", "Σ", share, Log2(share)]])
        yield Formula([[Call("Gain_ratio", "D, a")], [score, "/", Call("IV", "a")]])
    yield say(
        "D is a node's rows, Dv those in one branch, and p the share of one class. Numbers are "
        "rounded only for display.",
        "D 是当前结点的样本集，Dv 是一个分支的样本集，p 是一个类别所占的比例。数值只在显示时舍入。",
    )
    if has_missing:
        yield say(
            "D~ is the rows whose value is known, and ρ their share of the weight. A row without a "
            "value goes down every branch, with that branch's share of its weight.",
            "D~ 是在该属性上无缺失的样本，ρ 是它们的权重占比。"
            "缺失的样本按各分支的比例进入所有分支。",
        )


class Working:
    def __init__(self, place: Place, say: Wording, full: bool) -> None:
        self.place, self.say, self.full = place, say, full
        self.table, self.criterion = place.table, place.options.criterion
        self.gini = self.criterion == "gini"
        self.figures = [SCORES[self.criterion]]
        if self.figures == ["gain_ratio"]:
            self.figures = ["gain", "intrinsic_value", "gain_ratio"]

    def ids(self, rows: Rows) -> str:
        """The rows by their own ids, with any weight below 1."""
        ids = list(map(self.table.row_id, rows.index.tolist()))
        for at in np.flatnonzero(rows.weight < 1).tolist():
            weight = rows.weight[at]
            simple = fractions.Fraction(weight).limit_denominator(1000)
            ids[at] += f" ({simple if abs(simple - weight) < 1e-13 else self.say.number(weight)})"
        return row_list(ids, self.say, None if self.full else 60)

    def tally(self, counts: Array) -> str:
        return self.say.counts(self.table.classes, counts.tolist())

    def _shares(self, counts: Iterable[float]) -> list[Fraction]:
        total = self.say.count(sum(counts))
        return [Fraction(self.say.count(count), total) for count in counts if count]

    def _value(self, counts: Array) -> str:
        return self.say.number((rules.gini if self.gini else rules.entropy)(counts.tolist()))

    def impurity(self, rows: str, counts: Array) -> Formula:
        shares = self._shares(counts.tolist())
        if self.gini:
            head, terms = "Gini", ["1", "-", *_sum([Square(share)] for share in shares)]
        else:
            head, terms = "Ent", ["-", *_sum([share, Log2(share)] for share in shares)]
        return Formula([[Call(head, rows)], terms, [self._value(counts)]])

    def attributes(self) -> Iterator[Block]:
        found, ranking, say = self.place.candidates, self.place.ranking, self.say
        for attribute in np.flatnonzero(ranking.usable).tolist():
            column, splits = self.table.columns[attribute], found.of(attribute)
            yield Heading(3, say("Attribute ", "属性 ") + column.name)
            known = self.place.rows.where(Test(attribute, KNOWN))
            if len(known) < len(self.place.rows):
                rho = self._rho(known.counts)
                share = say.number(known.counts.sum() / self.place.rows.counts.sum())
                yield Formula([["ρ"], [rho], [share]])
                yield self.impurity(f"D~[{column.name}]", known.counts)
            if column.continuous or len(splits) > _MOST_BRANCHES:
                yield from self._thresholds(splits)
                splits = ranking.best[[attribute]]
                yield say("The best of these: ", "其中最优的是 ") + self.place.split_name(splits[0])
            for split in splits.tolist():
                yield from self._split(split, known)
        yield Heading(3, say("Choice", "选择划分属性"))
        header = [say("attribute", "属性"), *(NAMES[figure] for figure in self.figures)]
        best = ranking.best[ranking.usable]
        yield Grid([header, *([self.place.split_name(s), *self._scores(s)] for s in best)])

    def _scores(self, split: int) -> list[str]:
        return [
            self.say.number(getattr(self.place.candidates, each)[split]) for each in self.figures
        ]

    def _rho(self, known: Array) -> Fraction:
        return Fraction(self.say.count(known.sum()), self.say.count(self.place.rows.counts.sum()))

    def _thresholds(self, splits: Array) -> Iterator[Block]:
        found, say = self.place.candidates, self.say
        if len(splits) > _MOST_THRESHOLDS and not self.full:
            yield say(
                f"The best {_BEST_THRESHOLDS} of {len(splits):,} candidates; --full lists all.",
                f"共 {len(splits):,} 个候选，列出最优的 {_BEST_THRESHOLDS} 个；--full 列出全部。",
            )
            order = np.argsort(-found.worth(self.criterion)[splits], kind="stable")
            splits = np.sort(splits[order[:_BEST_THRESHOLDS]])
        rows = [[say("candidate", "候选划分"), say("if so", "成立"), say("if not", "不成立")]]
        rows[0] += [NAMES[figure] for figure in self.figures]
        for split, first in zip(splits, np.searchsorted(found.splits.owner, splits)):
            sides = found.splits.counts[:, first : first + 2].T
            rows.append(
                [self.place.split_name(split), *map(self.tally, sides), *self._scores(split)]
            )
        yield Grid(rows)

    def _split(self, split: int, known: Rows) -> Iterator[Block]:
        say, found, name = self.say, self.place.candidates, self.place.split_name(split)
        score = dict(zip(self.figures, self._scores(split)))
        if found.branches[split] > _MOST_BRANCHES and not self.full:
            yield say(
                f"It has {found.branches[split]:,} values here; --full works through them all.",
                f"它在这里有 {found.branches[split]:,} 个取值；--full 给出全部计算。",
            )
            return
        partial = len(known) < len(self.place.rows)
        rows = "D~" if partial else "D"
        parts = {t.node(self.table).condition(): known.where(t) for t in self.place.tests(split)}
        header = [say("branch", "分支"), say("rows", "样本"), say("classes", "类别")]
        yield Grid([header, *([c, self.ids(p), self.tally(p.counts)] for c, p in parts.items())])
        yield from (self.impurity(f"{rows}[{c}]", part.counts) for c, part in parts.items())

        shares = self._shares([part.counts.sum() for part in parts.values()])
        left = _sum([s, "×", self._value(part.counts)] for s, part in zip(shares, parts.values()))
        figure, rho = self.figures[0], known.counts.sum() / self.place.rows.counts.sum()
        whole, before = self._value(known.counts), found.worth(self.criterion)[split] / rho
        plain = say.number(rules.gini(known.counts) - before if self.gini else before)
        terms = left[1:-1] if self.gini else [whole, "-", *left]
        yield Formula([[Call(NAMES[figure], f"{rows}, {name}")], terms, [plain]])
        if partial:
            terms = [self._rho(known.counts), "×", plain]
            if self.gini:
                terms = [say.number(self.place.gini), "-", *terms[:2], "(", whole, "-", plain, ")"]
            yield Formula([[Call(NAMES[figure], f"D, {name}")], terms, [score[figure]]])
        if "gain_ratio" in score:
            spread = score["intrinsic_value"]
            yield Formula(
                [[Call("IV", name)], ["-", *_sum([s, Log2(s)] for s in shares)], [spread]]
            )
            quotient: list[list[Term]] = [[Fraction(score["gain"], spread)]] * (spread != "0")
            yield Formula([[Call("Gain_ratio", f"D, {name}")], *quotient, [score["gain_ratio"]]])


def _sum(terms: Iterable[list[Term]]) -> list[Term]:
    """In brackets, with + between."""
    return ["(", *[part for term in terms for part in ("+", *term)][1:], ")"]
