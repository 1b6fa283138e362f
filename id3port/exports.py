"""A tree in each of the forms that people and other programs read. Each yields lines."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from .node import Node
from .text import Wording, one_line
from .tree import NONE, Tree


def name_of(node: Node, say: Wording) -> str:
    """The attribute that a node splits on, or a leaf's class."""
    return node.children[0].name if node.children else say.label(node.value)


def facts(tree: Tree, index: int, say: Wording) -> list[str]:
    """A node's class counts, and a split's score."""
    if not tree.weight[index]:
        return [say("empty", "空")]
    found = [say.counts(tree.classes, tree.counts[index].tolist())]
    if tree.attribute[index] != NONE:
        found.append(f"{say.criterion(tree.criterion)} {say.number(tree.score[index].item())}")
    return found


def text(tree: Tree, say: Wording, depth: int | None = None) -> Iterator[str]:
    """With `depth`, the subtrees below it are only counted."""
    whole, shown = tree, np.arange(len(tree))
    if depth is not None:
        tree, shown = tree.cut(tree.depth == depth), np.flatnonzero(tree.depth <= depth)
    is_last = (tree.end == tree.end[tree.parent]).tolist()
    class_tied = (tree.majorities.sum(0) > 1) & (tree.weight > 0)
    attribute_tied = tree.tied.sum(1) > 1
    rails: list[str] = []
    for index, (node, level) in enumerate(zip(tree.nodes, tree.depth.tolist())):
        counts, *score = facts(tree, index, say)
        line = f"{name_of(node, say)}{'?' * bool(score)}  ({counts})" + "  ".join(["", *score])
        if attribute_tied[index]:
            others = [name for name in tree.tied_names(index) if name != name_of(node, say)]
            line += say(f", tied with {say.join(others)}", f"，与{say.join(others)}并列")
        elif class_tied[index] and not score:
            line += say("  classes tie", "  类别并列")
        if level == depth and (below := whole.end[shown[index]] - shown[index] - 1):
            line = say(f"… {below:,} more nodes", f"… 还有 {below:,} 个结点")
        if level:
            del rails[level - 1 :]
            fork = "└── " if is_last[index] else "├── "
            line = f"{''.join(rails)}{fork}{node.condition()} → {line}"
            rails.append("    " if is_last[index] else "│   ")
        yield one_line(line)


def _nested(tree: Tree, opening: Callable[[int], str], closing: str) -> str:
    """Nested brackets without recursion, so that depth is no limit."""
    depth, pieces = [*tree.depth.tolist(), 0], []
    for index in range(len(tree)):
        pieces.append(opening(index))
        if depth[index + 1] <= depth[index]:
            pieces.append(
                closing * (depth[index] - depth[index + 1]) + ", " * (depth[index + 1] > 0)
            )
    return "".join(pieces)


def python_dict(tree: Tree, say: Wording) -> Iterator[str]:
    def opening(index: int) -> str:
        node = tree.nodes[index]
        key = f"{node.reply(*say.yes_no())!r}: " if index else ""
        if node.children:
            return f"{key}{{{node.children[0].question()!r}: {{"
        return key + repr(say.label(node.value))

    yield _nested(tree, opening, "}}")


def rules(tree: Tree, say: Wording) -> Iterator[str]:
    path: list[str] = []
    for node, level in zip(tree.nodes, tree.depth.tolist()):
        if level:
            path[level - 1 :] = [node.condition()]
        if not node.children:
            rule = f"IF {' AND '.join(path) or 'TRUE'} THEN {say.label(node.value)}"
            yield one_line(rule + say("  (empty)", "  (空)") * node.empty)


def node_table(tree: Tree, say: Wording) -> Iterator[str]:
    """make_tree1's table. Nodes and attributes count from 1, as they do there."""
    yield say(
        "node\tparent's attribute\tattribute\tchildren\tclass\tbranch\tthreshold\tattribute name",
        "结点\t父结点属性\t划分属性\t子结点\t类别\t分支\t阈值\t属性名",
    )
    for index, node in enumerate(tree.nodes):
        first = node.children[0] if node.children else None
        cells = [
            index + 1,
            tree.attribute[tree.parent[index]] + 1 if index else 0,
            first and tree.attribute[index] + 1,
            " ".join(str(child + 1) for child in tree.children(index)) or None,
            None if first else say.label(node.value),
            node.edge() if index else None,
            first and first.threshold,
            first and first.name,
        ]
        yield "\t".join("-" if cell is None else one_line(str(cell)) for cell in cells)


def dot(tree: Tree, say: Wording) -> Iterator[str]:
    def quoted(*lines: str) -> str:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
        return '"' + "\\n".join(one_line(line).translate(escapes) for line in lines) + '"'

    font = 'fontname="Microsoft YaHei,PingFang SC,Noto Sans CJK SC,sans-serif"'
    yield f"digraph tree {{\n  ordering=out\n  node [{font}]\n  edge [{font}]"
    for index, node in enumerate(tree.nodes):
        label = quoted(name_of(node, say), *facts(tree, index, say))
        dashed = ", style=dashed" * node.empty
        yield f"  {index} [label={label}, shape={'box' if node.children else 'ellipse'}{dashed}]"
        if index:
            yield f"  {tree.parent[index]} -> {index} [label={quoted(node.edge())}{dashed}]"
    yield "}"


def _script_safe(value: object) -> str:
    """JSON that may be pasted into a <script> element."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def echarts(tree: Tree, say: Wording) -> Iterator[str]:
    """The argument of ECharts' `setOption`."""

    def opening(index: int) -> str:
        node = tree.nodes[index]
        name = f"{node.edge()}\n" * bool(index) + name_of(node, say) + "?" * bool(node.children)
        record = _script_safe({"name": name, "value": tree.weight[index].item()})
        return record[:-1] + ', "children": [' if node.children else record

    series = {
        "type": "tree",
        "orient": "TB",
        "initialTreeDepth": max(1, tree.depth_for(200)),
        "roam": True,
        "label": {"position": "top", "fontSize": 14, "backgroundColor": "#fff"},
    }
    yield f'{{"series": [{json.dumps(series)[:-1]}, "data": [{_nested(tree, opening, "]}")}]}}]}}'


def page(tree: Tree, say: Wording) -> Iterator[str]:
    """One offline HTML page with a tree that folds and zooms."""
    nodes = [
        {
            "parent": parent,
            "edge": node.edge() if index else "",
            "lines": [name_of(node, say), *facts(tree, index, say)],
            "class": None if node.children else label,
            "empty": node.empty,
        }
        for index, (node, parent, label) in enumerate(
            zip(tree.nodes, tree.parent.tolist(), tree.label.tolist())
        )
    ]
    words = {
        "title": say("Decision tree", "决策树") + f": {tree.target.name}",
        "fit": say("Fit", "适合窗口"),
        "unfold": say("Unfold a level", "展开一层"),
        "fold": say("Fold a level", "折叠一层"),
        "hint": say(
            "Click a box to fold it. Scroll to zoom, drag to move.",
            "点击方框可折叠，滚轮缩放，拖动平移。",
        ),
    }
    content = {"lang": say.lang, "words": words, "depth": tree.depth_for(120), "nodes": nodes}
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    yield template.replace("/*TREE*/", _script_safe(content))


def matlab_text(text: str) -> str:
    """An ASCII expression for any text, which no editor's encoding can spoil."""
    if text.isascii() and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return f"native2unicode(uint8([{' '.join(map(str, text.encode()))}]), 'UTF-8')"


def matlab_script(tree: Tree, say: Wording) -> Iterator[str]:
    """A script that rebuilds createTree's struct, from the leaves up."""

    def cell(text: str | None) -> str:
        return "[]" if text is None else "{{" + matlab_text(text) + "}}"

    yield "% Run this script in MATLAB or Octave to get the tree as Node, then: drawTree(Node)"
    yield f"Node = cell(1, {len(tree)});"
    has_thresholds = not np.isnan(tree.threshold).all()
    for index in reversed(range(len(tree))):
        node = tree.nodes[index]
        children = " ".join(str(child + 1) for child in tree.children(index))
        fields = {
            "value": cell(None if node.children else say.label(node.value)),
            "name": cell(node.name),
            "branch": cell(node.branch if node.equals is None else " ".join(node.test)),
            "children": f"[Node{{[{children}]}}]" if children else "[]",
        }
        if has_thresholds:
            fields["threshold"] = "[]" if node.threshold is None else repr(node.threshold)
        pairs = ", ".join(f"'{name}', {value}" for name, value in fields.items())
        yield f"Node{{{index + 1}}} = struct({pairs});"
    yield "Node = Node{1};"


FORMATS: dict[str, Callable[[Tree, Wording], Iterator[str]]] = {
    "text": text,
    "dict": python_dict,
    "rules": rules,
    "table": node_table,
    "dot": dot,
    "echarts": echarts,
}
