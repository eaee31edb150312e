"""A figure as PNG and PDF, at the size that it has on a two-column page."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from efbench.arrays import Floats
from efbench.report.exhibits import Figure
from efbench.report.fonts import FAMILIES, make_legible

# In inches.
COLUMN_SIZE = (3.2, 2.6)
PAGE_SIZE = (6.5, 3.0)
_MOST_ATTEMPTS = 3

_STYLE = {
    "figure.dpi": 220,
    "font.family": FAMILIES,
    "font.size": 8.5,
    "axes.titlesize": "medium",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.25,
    "legend.borderaxespad": 0.2,
    "lines.linewidth": 1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.6,
    "hatch.linewidth": 0.6,
    "text.parse_math": False,  # Names may hold dollar signs.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
}


def draw(figure: Figure) -> dict[str, bytes]:
    """The figure as `png` and `pdf`. The same figure gives the same bytes."""
    from PIL import Image

    png = io.BytesIO()
    pdf = io.BytesIO()
    with laid_out(figure) as canvas:
        pixels = Image.fromarray(np.asarray(canvas.canvas.buffer_rgba()))
        pixels.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(png, "png")
        canvas.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Title": figure.title})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


@contextmanager
def laid_out(figure: Figure) -> Iterator[Any]:
    """The drawn matplotlib figure, with our style in force. If any text would be cut off, the figure is enlarged."""
    # Imported here: most reports find their figures already drawn.
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Labels that leave no room for the axes stick out, and the next attempt has a larger figure.
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        canvas: Any = matplotlib.figure.Figure(PAGE_SIZE if figure.wide else COLUMN_SIZE, layout="constrained")
        FigureCanvasAgg(canvas)
        figure.draw(canvas, figure.frame)
        make_legible(canvas)
        for _ in range(_MOST_ATTEMPTS):
            canvas.canvas.draw()
            overhang = _overhang(canvas)
            if not overhang.any():
                break
            canvas.set_size_inches(canvas.get_size_inches() + 2 * overhang)
        else:
            canvas.canvas.draw()
        canvas.set_layout_engine(None)  # The layout stands, and any engine would make savefig draw twice.
        yield canvas


def _overhang(canvas: Any) -> Floats:
    """By how many inches the content reaches past the edges, across and down."""
    lowest, highest = canvas.get_tightbbox().get_points()
    beyond = np.maximum(-lowest, highest - canvas.get_size_inches())
    return np.where(beyond > 0.005, beyond, 0)
