"""Judging an answer's own tree, node by node. Any tie choice passes unless a rule is named."""

import math
import operator
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np

from ..answers.model import Answer, Twig
from ..errors import InputError
from ..pruning import keeps_split
from ..replay import KNOWN, Place, Test
from ..replay.reasons import class_rule, row_list, tie_rule, why_stop
from ..rules import TOLERANCE
from ..text import some, spell
from . import mistakes, pruned
from .claims import fault_in, holds
from .court import Court
from .locating import Locator
from .sentences import sentence
from .splits import Parting, on_paper, parting


class Problem(NamedTuple):
    path: list[str]
    message: str
    mistakes: tuple[str, ...] = ()
    twig: Twig | None = None


Children = list[tuple[Twig, Place]]


class Judge:
    def __init__(self, court: Court, answer: Answer) -> None:
        self.say, self.root, self.words = court.say, court.root, partial(sentence, court.say)
        self.table, self.options = court.root.table, court.root.options
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.early: list[tuple[Twig, Place, str]] = []  # leaves that should be splits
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
        """One figure is mostly near the last, so the places on the way to it are kept."""
        root = self.root if self.root.held is None else replace(self.root, held=None, _children={})
        locator, places = Locator(root, self.say, answer.claims), [root]
        claims = list(locator.claims.values())
        path: tuple[Test, ...] = ()
        faulty = []
        for claim in claims:
            shared = sum(takewhile(bool, map(operator.eq, path, claim.path)))
            path = claim.path
            places[shared:] = accumulate(path[shared:], Place.child, initial=places[shared])
            if claim.kind == "root":
                self._root(claim.attribute or 0)
            elif not holds(claim, places[-1]):
                faulty.append((claim, places[-1]))
        for claim, place in faulty:
            text, causes = fault_in(claim, place, self.say)
            # Among right figures, a short one is too likely to fit some mistake by chance.
            by_chance = claim.unit >= 0.01 and claim.value >= 0 and 2 * len(faulty) < len(claims)
            text += self.words("line", line=claim.line) * bool(claim.line)
            self._fault(None, place, text, [] if by_chance else causes)
        self.notes += locator.notes
        self.unclear = sorted(set(locator.unclear))

    def _root(self, attribute: int) -> None:
        if not self.root.stop and not self.root.ranking.tied[attribute]:
            given, best = self.table.names[attribute], self._best(self.root)
            self._fault(None, self.root, self.words("wrong root", given=given, best=best))

    def _tree(self, tree: Twig) -> None:
        limit = self.options.max_nodes
        if limit is not None:
            self.sizes = list(accumulate(Counter(depth for _, depth in tree.walk()).values()))
            self.has_all_branches = self.options.wanted_branches != "present" and all(
                len(twig.tests) >= len(self.table.columns[twig.attribute].categories)
                for twig, _ in tree.walk()
                if twig.children
            )
            if self.sizes[-1] > limit:
                text = self.words("too many nodes", size=self.sizes[-1], limit=limit)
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
        # A mistake that stops growth is named only if it explains every such stop.
        behind = [set(mistakes.behind_leaf(twig, place)) for twig, place, _ in self.early]
        for twig, place, text in self.early:
            self._fault(twig, place, text, sorted(set.intersection(*behind)))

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

    def _pruning(self, key: str, as_leaf: float, as_split: float) -> str:
        return self.words(key, leaf=self.say.count(as_leaf), split=self.say.count(as_split))

    def _leaf(self, twig: Twig, place: Place) -> None:
        if not place.stop and not self._out_of_nodes(place) and self._stops_early(twig, place):
            return
        if twig.label not in place.labels:
            text = self.words(
                "class tie" if twig.label in place.majorities else "wrong class",
                given=self._name(twig.label),
                right=self._name(place.labels[0]),
                tally=self._tally(place),
                rule=class_rule(self.options, self.say),
            )
            self._fault(twig, place, text)

    def _out_of_nodes(self, place: Place) -> bool:
        """Could a right split here have taken the tree past the node limit?"""
        if self.options.max_nodes is None:
            return False
        widths = place.candidates.branches
        if self.has_all_branches and not self.options.binary:
            values = np.array([len(column.categories) or 2 for column in self.table.columns])
            widths = values[place.candidates.attribute]
        size = self.sizes[min(place.depth + 1, len(self.sizes) - 1)]
        return size + widths[place.allowed].max() > self.options.max_nodes

    def _stops_early(self, twig: Twig, place: Place) -> bool:
        text = self.words("stops early", tally=self._tally(place), best=self._best(place))
        if self.options.prune:
            label = twig.label if twig.label in place.labels else place.labels[0]
            if not (scores := pruned.why_not_cut(place, label or 0)):
                return False
            text += self._pruning("pruning keeps", *scores)
        self.early.append((twig, place, text))
        return True

    def _split(self, twig: Twig, place: Place) -> Children:
        """The children that have rows, if they are worth judging."""
        parts = parting(twig, place)
        for child, test in zip(twig.children, twig.tests):  # 0.20450000000000002 is 0.2045
            tidy = on_paper(test, place, parts.split)
            if math.isclose(tidy.operand, test.operand, rel_tol=1e-14):
                child.test = tidy
        name = self.table.names[parts.attribute]
        is_id = name in self.table.id_columns
        # Some programs use up the attributes on which all rows agree, one branch at a time.
        idle = parts.values == 1 and not self.table.kinds[parts.attribute] and not is_id
        goes_on = place.stop == "alike" and (is_id or (idle and not self.options.convention))
        if place.stop and not goes_on:
            reason = why_stop(place.stop, self.options, self.say)
            self._fault(twig, place, self.words("stops late", name=name, reason=reason))
            return []
        harmless = idle and place.ranking.merit.max() <= TOLERANCE and not place.ties_are_settled
        is_right = harmless or self._choice(twig, place, parts)
        if is_id:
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

    def _choice(self, twig: Twig, place: Place, parts: Parting) -> bool:
        """Is the split one that the node may take?"""
        words, split, name = self.words, parts.split, self.table.names[parts.attribute]
        threshold = min(twig.tests) if self.table.kinds[parts.attribute] else None
        condition = threshold and threshold.node(self.table).condition()
        if split is not None and place.allowed[split]:
            point = place.candidates.point[split].item()
            if threshold and threshold.operand != point:
                self.notes.append(words("like the midpoint", given=condition, point=spell(point)))
            return True
        given = None if split is None else self._scored(place, split, threshold)
        if split is not None and place.ranking.good[split]:
            wanted, rule = int(place.allowed.argmax()), words("first of equals")
            if place.candidates.attribute[wanted] != parts.attribute:
                rule = tie_rule(place, self.options, place.winner, self.say)
            text = words("other tie", given=given, rule=rule, best=place.split_name(wanted))
            self._fault(twig, place, text)
            return False
        if name in self.table.id_columns:
            text = words("splits on ids", name=name)
        elif given or condition:
            text = words("not the best" if given else "one side", given=given or condition)
        else:
            text = words("not binary" if self.options.binary else "not multiway", name=name)
        if best := self._best(place):
            text += words("the best", best=best)
        if criteria := mistakes.criteria_for(place, split):
            text += words("best elsewhere", criteria=" / ".join(criteria))
        self._fault(twig, place, text, mistakes.behind_split(twig, place, parts))
        return False

    def _branches(self, twig: Twig, place: Place, parts: Parting) -> None:
        """Each value that is present needs one branch."""
        column, values = (
            self.table.columns[parts.attribute],
            place.candidates.values[parts.attribute],
        )
        taken = np.bincount([at for group in parts.groups for at in group], minlength=parts.values)
        for key, faulty in ("no branch", taken == 0), ("several branches", taken > 1):
            if faulty.any():
                cells, _ = place.rows.values(parts.attribute)
                rows = place.rows.index[np.isin(cells, values[faulty])].tolist()
                ids = row_list(list(map(self.table.row_id, rows)), self.say, 12)
                named = some(list(dict.fromkeys(map(column.cell, rows))))
                self._fault(twig, place, self.words(key, name=column.name, values=named, ids=ids))
        if self.options.wanted_branches == "all" and taken.all() and not self.options.binary:
            codes = {*values.tolist(), *(test.operand for test in twig.tests)}
            absent = [value for code, value in enumerate(column.categories) if code not in codes]
            if absent:
                text = self.words("no empty branch", name=column.name, values=some(absent))
                self._fault(twig, place, text)

    def _empty(self, twig: Twig, place: Place, parent: Place) -> None:
        is_null = twig.label is None and not self.options.convention  # as Weka leaves it
        if self.options.wanted_branches == "present":
            self._fault(twig, place, self.words("empty branch"))
        elif twig.children or not (is_null or twig.label in parent.labels):
            right, tally = self._name(parent.labels[0]), self._tally(parent)
            self._fault(twig, place, self.words("empty branch's class", right=right, tally=tally))

    def _pruned_splits(self, splits: list[tuple[Twig, Place, Children]]) -> None:
        """From the leaves up, since post-pruning weighs whole subtrees."""
        scores: dict[Twig, float] = {}
        for twig, place, below in reversed(splits):
            total = 0.0
            for child, reached in below:
                own: dict[int | None, float] = dict(zip(reached.labels, pruned.as_leaf(reached)))
                total += scores.get(child, own.get(child.label, max(own.values())))
            choices = pruned.weigh(place, [reached for _, reached in below], total).values()
            if self.options.prune == "post":
                scores[twig] = max(as_split for _, as_split in choices)
            if not any(keeps_split(self.options, *choice) for choice in choices):
                self._fault(twig, place, self._pruning("pruning cuts", *next(iter(choices))))
