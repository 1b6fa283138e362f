"""Putting a sketch on matplotlib axes. Nothing here changes a global setting or loads pyplot."""

import base64
import io
from collections.abc import Sequence
from typing import IO, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from ..rules import Array
from .fitting import BOOK_SIZE, BOX_PAD, EDGE_SIZE, LIFT, NODE_SIZE, Fit, fit
from .lettering import Label, extent, font
from .sketch import Sketch, Spot

_CLASS_COLOURS = ["#cfe3f7", "#fbdcc0", "#cdebc5", "#e6d7f2", "#f9efb4", "#f7cdd6", "#c5ebe8"]
_MARK = {"facecolor": "#ffe94d", "edgecolor": "#d62700", "linewidth": 1.5}
_DPI, _MOST_PIXELS, _LONGEST_SIDE = 300, 40e6, 60_000
_CAPTION_SIZE = 10


def plot_lines(ax: Axes, xy: Array, parent: Array, dashed: Array, book: bool, scale: float) -> None:
    ends = np.stack([xy, xy[parent], np.full_like(xy, np.nan)], 1)
    colour, width = ("#333333", scale) if book else ("red", 0.8 * scale)
    for chosen, style in (~dashed & (parent >= 0), "-"), (dashed, "--"):
        if chosen.any():
            ax.plot(*ends[chosen].reshape(-1, 2).T, style, color=colour, linewidth=width)
    ax.set(xlim=(0, 1), ylim=(0, 1))


def plot_treeplot(
    ax: Axes, xy: Array, parent: Array, dashed: Array, height: int, scale: float
) -> None:
    """MATLAB's treeplot: hollow red circles and red edges in a box."""
    ax.plot(*xy.T, "o", color="red", markerfacecolor="none", markersize=6 * scale, zorder=4)
    plot_lines(ax, xy, parent, dashed, False, scale)
    ax.set_xlabel(f"height = {height}")
    ax.tick_params(direction="in", top=True, right=True, pad=6)
    ax.spines[:].set_visible(True)


def draw(sketch: Sketch, ax: Axes, along: Array, scale: float = 1) -> None:
    """`ax.texts` gets the node labels and then the branch labels, each depth-first."""
    spots, xy = sketch.spots, sketch.xy
    parent = np.array([spot.parent for spot in spots])
    empty = np.array([spot.empty for spot in spots])
    if sketch.book:
        plot_lines(ax, xy, parent, empty, True, scale)
        ax.set_axis_off()
    else:
        plot_treeplot(ax, xy, parent, empty, sketch.height, scale)
        if any(cut_off := [spot.cut_off for spot in spots]):
            ax.plot(*xy[cut_off].T, "^", color="red", markersize=9 * scale, zorder=5)

    def put(point: Array, text: str, size: float, lift: float = 0, **look: Any) -> None:
        shift = ScaledTranslation(0, lift * scale / 72, ax.figure.dpi_scale_trans)
        look = {"verticalalignment": "center" if sketch.book else "bottom"} | look
        look |= {"transform": ax.transData + shift, "clip_on": False}
        ax.add_artist(Label(point[0], point[1], text, size * scale, not sketch.book, **look))

    # A label's background hides the edges that pass behind it.
    blank = {"boxstyle": "square,pad=0.08", "facecolor": "white", "edgecolor": "none"}
    for spot, point in zip(spots, xy):
        box = (_book_box(spot, scale) if sketch.book else blank) | (_MARK if spot.marked else {})
        size, lift = (BOOK_SIZE, 0) if sketch.book else (NODE_SIZE, LIFT)
        put(point, spot.label, size, lift, color="#666666" if spot.empty else "black", bbox=box)
    for spot, point, share in zip(spots[1:], xy[1:], along[1:]):
        anchor = xy[spot.parent] + share * (point - xy[spot.parent])
        put(anchor, spot.edge, EDGE_SIZE, color="#333333" if sketch.book else "blue", bbox=blank)
    if sketch.title:
        ax.set_title(sketch.title, fontproperties=font(sketch.title, 14), parse_math=False)
    if sketch.caption:
        ax.annotate(
            sketch.caption, (0.5, 0), (0, -8 if sketch.book else -42), "axes fraction",
            "offset points", ha="center", va="top", font=font(sketch.caption, _CAPTION_SIZE),
        )  # fmt: skip


def _book_box(spot: Spot, scale: float) -> dict[str, Any]:
    leaf = spot.colour is not None
    return {
        "boxstyle": f"{'ellipse' if leaf else 'square'},pad={BOX_PAD}",
        "facecolor": "white" if spot.colour is None else _CLASS_COLOURS[spot.colour % 7],
        "edgecolor": "#333333",
        "linewidth": scale * (2.5 if spot.cut_off else 1),
        "linestyle": "--" if spot.empty else "-",
    }


def draw_into(sketch: Sketch, ax: Axes) -> None:
    """The user's axes keep their size, so the lettering shrinks instead."""
    room = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    fitted = fit(sketch, room)
    draw(sketch, ax, fitted.along, room[0] / fitted.size[0])


def fill(figure: Figure, sketches: Sequence[Sketch]) -> None:
    """Size the figure to the sketches, and draw them side by side."""
    fits = [fit(sketch) for sketch in sketches]
    if len(fits) > 1:  # trees that are compared get the same room
        fits = [fit(sketch, np.max([each.size for each in fits], 0)) for sketch in sketches]
    margins = [_margins(sketch, fitted) for sketch, fitted in zip(sketches, fits)]
    panels = np.array([fitted.size + margin.sum(0) for fitted, margin in zip(fits, margins)])
    whole = np.array([panels[:, 0].sum(), panels[:, 1].max()])
    figure.set_size_inches(*(whole / 72))
    figure.set_layout_engine("none")
    for sketch, fitted, margin, panel, right in zip(
        sketches, fits, margins, panels, panels.cumsum(0)
    ):
        corner = np.array([right[0], whole[1]]) - panel + margin[0]
        draw(sketch, figure.add_axes((*(corner / whole), *(fitted.size / whole))), fitted.along)


def _margins(sketch: Sketch, fitted: Fit) -> Array:
    """[[left, bottom], [right, top]]"""
    margins = np.array([[6.0, 6], [6, 6]] if sketch.book else [[34.0, 42], [16, 14]])
    margins[:, 1] += 24 * bool(sketch.caption), 24 * bool(sketch.title)
    for text, size in (sketch.caption, _CAPTION_SIZE), (sketch.title, 14):
        width = sum(extent(character)[0] for character in text) * size * 1.15
        margins[:, 0] = np.maximum(margins[:, 0], (width - fitted.size[0]) / 2)
    return margins


def write_figure(file: IO[bytes], kind: str, sketches: Sequence[Sketch]) -> None:
    with matplotlib.rc_context({"svg.fonttype": "path", "pdf.fonttype": 3, "text.usetex": False}):
        figure = Figure()
        fill(figure, sketches)
        inches = figure.get_size_inches()
        dpi = min(_DPI, (_MOST_PIXELS / inches.prod()) ** 0.5, _LONGEST_SIDE / inches.max())
        quick: Any = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
        figure.savefig(file, format=kind, dpi=dpi, facecolor="white", **quick)


def image_tag(sketches: Sequence[Sketch]) -> str:
    """The figure for an HTML page, with nothing to fetch."""
    file = io.BytesIO()
    write_figure(file, "svg", sketches)
    source = "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
    return f'<img alt="tree" style="max-width: 100%" src="{source}">'
