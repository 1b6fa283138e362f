"""Finding the node of figures whose answer does not say which rows they are about.

A figure that is right at another node is never called wrong on a guess. It passes there only on
more evidence than its own value: a second figure that agrees, or words that name the branch.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import islice

import numpy as np

from ..answers.model import Claim, Doubt
from ..answers.vocabulary import mentions
from ..replay import Place
from ..rules import Array
from ..text import Wording
from .claims import holds
from .sentences import sentence

_MOST_PLACES, _MOST_SEARCHES = 300, 100


class Locator:
    def __init__(self, root: Place, say: Wording) -> None:
        self.root, self.say = root, say
        self.notes: list[str] = []
        self.unclear: list[int] = []  # lines whose figures could not be placed
        self.searches = 0

    def placed(self, claims: Sequence[Claim]) -> Iterator[Claim]:
        groups: dict[Doubt, list[Claim]] = {}
        for claim in claims:
            if claim.doubt:
                groups.setdefault(claim.doubt, []).append(claim)
            else:
                yield claim
        for doubt, group in groups.items():
            yield from self._place(group, doubt)

    @cached_property
    def _right_places(self) -> list[Place]:
        """The topmost nodes of all right trees."""
        found: list[Place] = []
        queue = deque([self.root])
        while queue and len(found) < _MOST_PLACES:
            found.append(place := queue.popleft())
            if not place.stop:
                queue += islice(_children(place, np.flatnonzero(place.allowed)), _MOST_PLACES)
        return found

    def _place(self, group: list[Claim], doubt: Doubt) -> list[Claim]:
        guess = reduce(Place.child, group[0].path, self.root)
        at_guess = sum(holds(claim, guess) for claim in group) * doubt.has_guess
        if at_guess == len(group):
            return group
        self.searches += 1
        if self.searches > _MOST_SEARCHES:
            self.unclear.append(group[0].line)
            return []
        branches: list[Place] = []
        if len(guess.rows) and not doubt.has_guess:
            splits = guess.ranking.best[guess.ranking.usable]
            branches += islice(_children(guess, splits), _MOST_PLACES)

        def evidence(place: Place) -> tuple[int, bool]:
            right = [claim for claim in group if len(place.rows) and holds(claim, place)]
            # 0 and 1 hold at many nodes, so they count for less.
            weight = sum(2 if claim.value in (0, 1) else 3 for claim in set(right))
            named = _is_named(place, doubt, place in branches)
            return len(right), bool(right) and (weight >= 6 or named)

        place = max([*branches, *self._right_places], key=evidence)
        right, convincing = evidence(place)
        if right <= at_guess and doubt.has_guess:
            return group
        if not convincing:
            if right == len(group) or not doubt.has_guess:
                self.unclear.append(group[0].line)
                return []
            return group
        path = tuple(place.path())
        where = self.say.path([test.text(place.table) for test in path])
        self.notes.append(sentence(self.say, "taken at", line=group[0].line, where=where))
        return [claim._replace(path=path) for claim in group]


def _children(place: Place, splits: Array) -> Iterator[Place]:
    return (place.child(test) for split in splits for test in place.tests(split))


def _is_named(place: Place, doubt: Doubt, is_branch: bool) -> bool:
    """Do the words name the value that leads here or, for D1, the attribute that is scored?"""
    if not place.trail:
        return False
    node = place.trail.test.node(place.table)
    by_attribute = node.name == doubt.splits_on or mentions(doubt.clue, node.name)
    return mentions(doubt.clue, node.test[1]) or (is_branch and by_attribute)
