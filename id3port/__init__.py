"""The watermelon book's MATLAB ID3 program, in Python. Start reading at port.py."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checking.grading import check
    from .comparing import compare
    from .errors import InputError
    from .figures.matlab import drawTree, treeplot
    from .grown import grow, load
    from .layout import treelayout
    from .node import Node
    from .port import bestFeature, createTree, getEntropy, getGain, mostType
    from .reading.tables import read_table, readcell
    from .solution import steps

__all__ = [
    "InputError", "Node", "bestFeature", "check", "compare", "createTree", "drawTree",
    "getEntropy", "getGain", "grow", "load", "mostType", "read_table", "readcell", "steps",
    "treelayout", "treeplot",
]  # fmt: skip

# Each name is imported when it is first used, so that commands start quickly.
_HOMES = {
    "checking.grading": ["check"],
    "errors": ["InputError"],
    "figures.matlab": ["drawTree", "treeplot"],
    "grown": ["grow", "load"],
    "layout": ["treelayout"],
    "comparing": ["compare"],
    "node": ["Node"],
    "port": ["bestFeature", "createTree", "getEntropy", "getGain", "mostType"],
    "reading.tables": ["read_table", "readcell"],
    "solution": ["steps"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"id3port has no {name}")


def __dir__() -> list[str]:
    return __all__
