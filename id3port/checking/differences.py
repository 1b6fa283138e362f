"""Where an answer's tree parts from another tree of the same table, and why."""

from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from ..answers.model import Twig
from ..options import Growing, Showing
from ..replay import Place
from ..replay.reasons import class_rule, tie_rule
from ..text import Wording
from .court import Court
from .judge import Problem
from .sentences import sentence
from .splits import on_paper, parting


class Difference(NamedTuple):
    path: list[str]
    cause: str  # tie, empty-branch, a diagnosis or unexplained
    message: str
    twigs: tuple[Twig | None, Twig | None]


def differences(
    theirs: Twig, ours: Twig, court: Court, options: Growing, problems: Sequence[Problem] = ()
) -> list[Difference]:
    """`ours` was grown with `options`, and `problems` were found in `theirs`. Topmost first."""
    faults = {problem.twig: problem for problem in reversed(problems)}
    found, say = [], court.say
    for left, right, place, parent in _mismatches(theirs, ours, court.root):
        sides = [_describe(twig, place, say) for twig in (left, right)]
        text = say("Yours has {}, where this has {}. ", "你的是{}，这里是{}。").format(*sides)
        fault = faults.get(left or parent)
        if not len(place.rows) and not (left and fault):
            cause = "empty-branch"
            text += say("No row takes this branch.", "这个分支没有样本。")
        elif fault:
            cause, text = (*fault.mistakes, "unexplained")[0], fault.message
        else:
            cause, text = "tie", text + _tie(left, right, place, options, say)
        found.append(
            Difference(
                [test.text(place.table) for test in place.path()], cause, text, (left, right)
            )
        )
    return sorted(found, key=lambda difference: len(difference.path))


def _mismatches(
    theirs: Twig, ours: Twig, root: Place
) -> Iterator[tuple[Twig | None, Twig | None, Place, Twig | None]]:
    """Both nodes, their place and the answer's node above. Nothing below them can be compared."""
    stack: list[tuple[Twig | None, Twig | None, Place, Twig | None]] = [(theirs, ours, root, None)]
    while stack:
        left, right, place, _ = pair = stack.pop()
        if not (left and right and left.children and right.children):
            if not (left and right) or left.children or right.children or left.label != right.label:
                yield pair
            continue
        first, second = parting(left, place), parting(right, place)
        if first.attribute != second.attribute or not set(first.groups) <= {*second.groups, ()}:
            yield pair
            continue
        branches: dict[object, list[Twig | None]] = {}
        for side, twig, groups in (1, right, second.groups), (0, left, first.groups):
            for child, group in zip(twig.children, groups):
                pairing = branches.setdefault(group or child.test, [None, None])
                if pairing[side]:  # the same branch twice
                    pairing = branches[child] = [None, None]
                pairing[side] = child
        for own, other in reversed(branches.values()):
            test = (other or own or left).test
            assert test is not None
            stack.append((own, other, place.child(on_paper(test, place, second.split)), left))


def _describe(twig: Twig | None, place: Place, say: Wording) -> str:
    if twig is None:
        return say("no branch", "没有分支")
    if not twig.children:
        label = "null" if twig.label is None else say.label(place.table.classes[twig.label])
        return say(f"the leaf {label}", f"叶结点 {label}")
    test, table = min(twig.tests, key=lambda test: test.operator[0] in ">!"), place.table
    two_way = table.kinds[test.attribute] or any(each.operator == "!=" for each in twig.tests)
    name = test.node(table).condition() if two_way else table.names[test.attribute]
    return say(f"a split on {name}", f"按 {name} 划分")


def _tie(
    left: Twig | None, right: Twig | None, place: Place, options: Growing, say: Wording
) -> str:
    if left and right and not left.children and not right.children:
        return say(
            f"The classes tie, and {class_rule(options, say)}.",
            f"类别并列，{class_rule(options, say)}。",
        )
    if not (left and right and left.children and right.children):
        return say("Both follow from a choice among ties.", "两者都来自并列时的不同选择。")
    parts = parting(right, place)
    rule = sentence(say, "first of equals")
    if parts.attribute != left.attribute:
        rule = tie_rule(place, options, parts.attribute, say)
    score = say.number(place.candidates.score(options.criterion)[parts.split or 0])
    name = say.criterion(options.criterion)
    return say(f"They tie at {name} {score}, and {rule}.", f"两者的{name}都是 {score}，{rule}。")


def corrected(theirs: Twig, root: Place) -> Twig:
    """A right tree that makes the answer's choices wherever those are right."""
    tree = Twig()
    stack: list[tuple[Twig | None, Twig, Place]] = [(theirs, tree, root)]
    while stack:
        model, twig, place = stack.pop()
        if place.stop:
            twig.label = model.label if model and model.label in place.labels else place.labels[0]
            continue
        split = parting(model, place).split if model and model.children else None
        if model is None or split is None or not place.allowed[split]:
            model, split = Twig(), int(place.ranking.best[place.winner])
        own = {
            on_paper(test, place, split): child for test, child in zip(model.tests, model.children)
        }
        tests = place.tests(split)
        for test in [*(test for test in own if test in tests), *(t for t in tests if t not in own)]:
            stack.append((own.get(test), twig.sprout(test), place.child(test)))
    return tree


def write_side_by_side(
    file: IO[bytes],
    kind: str,
    trees: dict[str, Twig],
    marked: set[Twig | None],
    court: Court,
    showing: Showing,
) -> None:
    """`trees` go by their titles."""
    from ..figures.drawing import write_figure
    from ..figures.sketch import sketch_nodes

    sketches, table = [], court.root.table
    for title, tree in trees.items():
        numbers = {number for number, (twig, _) in enumerate(tree.walk()) if twig in marked}
        sketches.append(
            sketch_nodes(tree.as_node(table), court.say, showing, table.classes, marked=numbers)
        )
        sketches[-1].title = title
    write_figure(file, kind, sketches)
