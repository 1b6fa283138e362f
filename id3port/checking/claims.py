"""Judging the figures that an answer states."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .. import rules
from ..answers.model import Claim
from ..replay import KNOWN, Candidates, Place, Test
from ..rules import TOLERANCE, Array
from ..text import Wording, spell
from .mistakes import faulty_gains
from .sentences import sentence
from .splits import candidate_at

_NAMES = {
    "entropy": "Ent(D{})", "gini": "Gini(D{})", "remainder": "Ent(D | {})", "gain": "Gain(D, {})",
    "intrinsic_value": "IV({})", "gain_ratio": "Gain_ratio(D, {})", "threshold": "threshold({})",
    "gini_index": "Gini_index(D, {})", "fall": "Gini_gain(D, {})", "known entropy": "Ent(D~{})",
}  # fmt: skip
_IN_BITS = ("entropy", "remainder", "gain", "intrinsic_value")


def _for(claim: Claim, place: Place) -> Place:
    """A score of one value against the rest needs binary candidates."""
    if claim.point and not place.table.kinds[claim.point.attribute] and not place.options.binary:
        return replace(place, options=replace(place.options, binary=True))
    return place


def holds(claim: Claim, place: Place) -> bool:
    if not len(place.rows):
        return claim.value == 0
    place = _for(claim, place)
    if claim.kind == "threshold" and _parts_as_best(claim, place):
        return True
    readings = [claim]
    if claim.otherwise:
        readings.append(claim._replace(kind=claim.otherwise[0], point=claim.otherwise[1]))
    if claim.kind == "gain" and place.options.criterion == "gini":  # the fall in the Gini value
        readings.append(claim._replace(kind="fall"))
    return any(_matches(claim, _values(reading, place)) for reading in readings)


def fault_in(claim: Claim, place: Place, say: Wording) -> tuple[str, list[str]]:
    """What is wrong with a figure that does not hold, and the mistakes that reproduce it."""
    subject = "" if claim.attribute is None else place.table.names[claim.attribute]
    name = _NAMES[claim.kind].format(claim.point.text(place.table) if claim.point else subject)
    if not len(place.rows):
        return sentence(say, "no rows", name=name), ["nan-entropy"] * math.isnan(claim.value)
    place = _for(claim, place)
    right = _values(claim, place)
    digits = max(say.digits, min(15, -round(math.log10(claim.unit or 1e-15))))
    shown = spell if claim.kind == "threshold" else replace(say, digits=digits).number
    text = sentence(say, "wrong figure", name=name, right=shown(right[0]), given=claim.text)
    replayed = _replayed(claim, place, right)
    return text, [mistake for mistake, values in replayed if _matches(claim, values)]


def _matches(claim: Claim, values: list[float]) -> bool:
    if math.isnan(claim.value):
        return any(map(math.isnan, values)) and claim.kind != "threshold"
    return any(abs(claim.value - value) <= claim.unit + TOLERANCE for value in values)


def _parts_as_best(claim: Claim, place: Place) -> bool:
    split = candidate_at(place, Test(claim.attribute or 0, "<=", claim.value))
    found = place.candidates
    return split is not None and bool(
        found.as_good_as_any(found.worth(place.options.criterion))[split]
    )


def _values(claim: Claim, place: Place, worth: Array | None = None) -> list[float]:
    """The right value, and any that another reading allows. `worth` replaces the true gains."""
    if claim.kind == "known entropy":  # of whichever attribute is meant
        return rules.entropy(place.candidates.splits.known[:, place.candidates.first]).tolist()
    if claim.attribute is None:
        counts = [place.rows.counts]
        if place.trail:  # in a formula, a branch holds only the rows whose value is known
            counts.append(place.rows.where(Test(place.trail.test.attribute, KNOWN)).counts)
        impurity = rules.entropy if claim.kind == "entropy" else rules.gini
        return [float(impurity(each.tolist())) for each in counts if each.any()]
    found = place.candidates
    by_gini = claim.kind in ("gini_index", "fall") or (
        claim.kind == "threshold" and place.options.criterion == "gini"
    )
    worth = found.worth("gini" if by_gini else "gain") if worth is None else worth
    if claim.point:
        split = candidate_at(place, claim.point)
        if split is None:
            return [{"gini_index": place.gini, "remainder": place.entropy}.get(claim.kind, 0.0)]
        splits = [split]
    else:
        own = found.of(claim.attribute)
        best = found.as_good_as_any(np.nan_to_num(worth, nan=-np.inf))
        splits = own[best[own] | np.isnan(worth[own])].tolist()
    return [_figure(claim.kind, found, split, float(worth[split])) for split in splits]


def _figure(kind: str, found: Candidates, split: int, worth: float) -> float:
    if kind in ("gain_ratio", "intrinsic_value"):
        spread = float(found.intrinsic_value[split])
        return spread if kind == "intrinsic_value" else worth / (spread or math.inf)
    if kind == "remainder":
        known = found.splits.known[:, split]
        return rules.entropy(known.tolist()) - worth * found.splits.weight / (known.sum() or 1)
    if kind == "gini_index":
        return rules.gini(found.rows.counts.tolist()) - worth
    return float(found.point[split]) if kind == "threshold" else worth


def _replayed(claim: Claim, place: Place, right: list[float]) -> Iterator[tuple[str, list[float]]]:
    if claim.kind in _IN_BITS:
        yield "natural-log", [value * math.log(2) for value in right]
        yield "log10", [value * math.log10(2) for value in right]
    if claim.attribute is None:
        yield "other-criterion", [place.entropy, place.gini]
        if claim.kind == "entropy" and not place.rows.counts.all():
            yield "nan-entropy", [math.nan]
        return
    for name, gains in faulty_gains(place.candidates, claim.kind in ("gini_index", "fall")):
        yield name, _values(claim, place, gains)
    if claim.kind == "threshold":
        for later in np.flatnonzero(place.table.kinds).tolist():
            if later > claim.attribute:
                yield "threshold-overwrite", _values(claim._replace(attribute=later), place)
    if claim.kind == "gain_ratio" and place.entropy:
        yield (
            "ratio-over-entropy",
            [v / place.entropy for v in _values(claim._replace(kind="gain"), place)],
        )
    scores = ("gain", "gain_ratio", "gini_index")
    for other in scores if claim.kind in scores else ():
        yield "other-criterion", _values(claim._replace(kind=other), place)
