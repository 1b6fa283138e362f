"""MATLAB's `treeplot`, and the source's `drawTree`.

Without `ax`, each makes a pyplot figure: it shows inline in Jupyter, and a script waits until
its window is closed.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..errors import InputError
from ..layout import treelayout
from ..node import Node, walk
from ..options import Showing
from ..text import ClassNames, Wording, spell
from .drawing import draw_into, fill, plot_treeplot
from .sketch import Sketch, sketch_nodes


def drawTree(
    node: Node, ax: Axes | None = None, class_names: ClassNames = None, **showing: Any
) -> Axes:
    """Draw a tree from `createTree`. `class_names={"是": "好瓜"}` renames classes.

    `style="book"` and `draw_depth` work as on the command line.
    """
    if not isinstance(node, Node):
        raise InputError("drawTree takes the result of createTree, or grow(...).root")
    options = Showing(**showing)
    names = {spell(each.name) for each, _ in walk(node)}
    say = Wording.choose(names, (), options.lang, options.digits, class_names)
    return display(sketch_nodes(node, say, options), ax)


def treeplot(parent: Any, ax: Axes | None = None) -> Axes:
    """Draw a parent vector, as `treelayout` places it."""
    x, y, height = treelayout(parent)
    above = np.ravel(parent).astype(int) - 1
    axes = ax or _new_figure().add_subplot()
    plot_treeplot(axes, np.column_stack([x, y]), above, np.zeros(len(x), bool), height, 1)
    return ax or _shown(axes)


def display(sketch: Sketch, ax: Axes | None) -> Axes:
    if ax is not None:
        if not isinstance(ax, Axes):
            raise InputError("ax is a matplotlib Axes. Give the other options by name")
        draw_into(sketch, ax)
        return ax
    figure = _new_figure()
    fill(figure, [sketch])
    return _shown(figure.axes[0])


def _new_figure() -> Any:
    from matplotlib import pyplot

    return pyplot.figure()


def _shown(ax: Axes) -> Axes:
    from matplotlib import pyplot

    if ax.figure.canvas.required_interactive_framework and not pyplot.isinteractive():
        pyplot.show()
    return ax
