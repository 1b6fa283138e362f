"""Trees as JSON: what `tree --json` prints, `-o tree.json` saves and `predict` loads."""

import json
import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import compress, islice
from typing import Any

import numpy as np

from .errors import MAX_NODES, MAX_NODES_TIMES_CLASSES, InputError
from .options import CHOICES
from .table import Attribute
from .tree import NONE, Tree

FORMAT = 1
_BATCH = 20_000  # nodes turned into Python objects at a time
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def heading(tree: Tree) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "rows": round(float(tree.weight[0])),
        "criterion": tree.criterion,
        "label": tree.target.name,
        "attributes": [{"name": each.name, "values": each.values} for each in tree.attributes],
    }


def node_texts(tree: Tree) -> Iterator[str]:
    """Each node as a JSON object. Texts are encoded once, as a large tree repeats them."""
    classes = [_encode(name) for name in tree.classes]
    names = [_encode(attribute.name) for attribute in tree.attributes]
    values = [list(map(_encode, each.values or ("<=", ">"))) for each in tree.attributes]

    @lru_cache(maxsize=10_000)
    def tally(label: int, *counts: float) -> str:
        pairs = ", ".join(f"{name}: {count!r}" for name, count in zip(classes, counts))
        return f'"class": {classes[label]}, "counts": {{{pairs}}}'

    for top in range(0, len(tree), _BATCH):
        part = slice(top, top + _BATCH)
        above = tree.parent[part]
        splits = ["null"] * len(above)
        inner = np.flatnonzero(tree.attribute[part] != NONE)
        arrays = tree.attribute, tree.threshold, tree.equals, tree.score, tree.tied
        for at, split, threshold, equals, score, tied in zip(
            inner.tolist(), *(array[top + inner].tolist() for array in arrays)
        ):
            point = f', "threshold": {threshold!r}' if threshold == threshold else ""
            point += f', "equals": {values[split][equals]}' if equals != NONE else ""
            rivals = ", ".join(compress(names, tied))
            splits[at] = f'{names[split]}{point}, "score": {score!r}, "tied": [{rivals}]'
        tallies = map(tally, tree.label[part].tolist(), *tree.counts[part].T.tolist())
        ways = above, tree.attribute[above], tree.equals[above] != NONE, tree.branch[part]
        for parent, via, binary, code, counts, split in zip(
            *(array.tolist() for array in ways), tallies, splits
        ):
            branch = ('"="', '"!="')[code] if binary else values[via][code]
            if parent == NONE:
                parent = branch = "null"
            yield f'{{"parent": {parent}, "branch": {branch}, {counts}, "attribute": {split}}}'


def document(head: Mapping[str, Any], nodes: Iterator[str]) -> Iterator[str]:
    """The JSON text in pieces, one node to a line."""
    yield _encode(head)[:-1] + ',\n "nodes": [\n  ' + next(nodes)
    while batch := list(islice(nodes, 1000)):
        yield ",\n  ".join(["", *batch])
    yield "\n ]}\n"


def read_json(text: str | bytes) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"this is not a tree file, or it is damaged or cut off ({error})"
        ) from None
    if not isinstance(content, dict) or "format" not in content or "nodes" not in content:
        raise InputError("this is not a tree file. Make one with `id3port tree TABLE -o tree.json`")
    if content["format"] != FORMAT:
        raise InputError(
            f"this tree file has format {content['format']!r:.20}, and this id3port reads format "
            f"{FORMAT}. It is newer or damaged: upgrade id3port, or save the tree again"
        )
    return content


def parse(text: str | bytes) -> Tree:
    content = read_json(text)
    try:
        return _build(content)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = error if isinstance(error, InputError) else f"{error!r:.80} is missing or wrong"
        raise InputError(f"the tree file is damaged: {cause}. Save the tree again") from None


def _build(content: dict[str, Any]) -> Tree:
    nodes = content["nodes"]
    classes = tuple(nodes[0]["counts"])
    if len(nodes) > min(MAX_NODES, MAX_NODES_TIMES_CLASSES // max(len(classes), 1)):
        raise InputError("it has more nodes than the limit")
    attributes = [
        Attribute(each["name"], None if each["values"] is None else tuple(each["values"]))
        for each in content["attributes"]
    ]
    target, criterion = Attribute(content["label"], classes), content["criterion"]
    texts = [text for each in [*attributes, target] for text in (each.name, *each.categories)]
    if not all(isinstance(text, str) for text in texts) or criterion not in CHOICES["criterion"]:
        raise InputError("a name, a value or the criterion is not what it should be")
    index = {attribute.name: number for number, attribute in enumerate(attributes)}
    codes = [{value: code for code, value in enumerate(each.categories)} for each in attributes]
    tied = np.zeros((len(nodes), len(attributes)), bool)
    rows: list[tuple[int, int, int, int, float, float]] = []
    path: list[tuple[int, dict[str, int]]] = []  # the open nodes, with their branches still to come
    for number, node in enumerate(nodes):
        while path and path[-1][0] != node["parent"]:
            path.pop()
        if bool(path) != bool(number) or (not number and node["parent"] is not None):
            raise InputError(f"node {number}'s parent is no split above it (a cycle, or a gap)")
        parent, branch = (path[-1][0], path[-1][1][node["branch"]]) if path else (NONE, NONE)
        split, equals, threshold, score = NONE, NONE, math.nan, math.nan
        if node["attribute"] is not None:
            split, score = index[node["attribute"]], float(node["score"])
            branches = codes[split]
            if attributes[split].continuous:
                threshold, branches = node["threshold"] + 0.0, {"<=": 0, ">": 1}
                if not math.isfinite(threshold):
                    raise InputError(f"node {number} has no finite threshold")
            elif "equals" in node:
                equals, branches = branches[node["equals"]], {"=": 0, "!=": 1}
            tied[number, [index[name] for name in node["tied"]]] = True
            path.append((number, branches))
        rows.append((parent, branch, split, equals, threshold, score))
    parents, branch_codes, splits, equal_codes, thresholds, scores = map(np.array, zip(*rows))
    counts = np.array([[node["counts"][name] for name in classes] for node in nodes])
    tree = Tree(
        attributes, target, criterion,
        parents, branch_codes, counts, splits, thresholds, equal_codes, scores, tied,
    )  # fmt: skip
    _check_counts(tree, [node["class"] for node in nodes])
    return tree


def _check_counts(tree: Tree, labels: list[str]) -> None:
    counts, inner = tree.counts, tree.attribute != NONE
    if counts.dtype.kind not in "if" or not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("a count is not a number of rows")
    below = np.bincount(tree.parent[1:], tree.weight[1:], len(tree))
    wrong = inner & ~(np.isclose(below, tree.weight, rtol=1e-9, atol=0) & (below > 0))
    wrong[0] |= not tree.weight[0]
    for node in np.flatnonzero(wrong)[:1]:
        raise InputError(f"the rows in the branches of node {node} do not add up")
    if len(set(zip(tree.parent.tolist(), tree.branch.tolist()))) < len(tree):
        raise InputError("a node has the same branch twice")
    for node in np.flatnonzero(np.array(tree.classes, object)[tree.label] != labels)[:1]:
        raise InputError(f"the class of node {node} is not the majority of its counts")
