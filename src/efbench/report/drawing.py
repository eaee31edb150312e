"""A figure as PNG and PDF, at the size that it has on a two-column page."""

import io

from efbench.report.exhibits import Figure

# In inches.
COLUMN_SIZE = (3.2, 2.6)
PAGE_SIZE = (6.5, 3.0)

_STYLE = {
    "figure.dpi": 220,
    # STIX matches the Times of most papers, and embeds in a fraction of DejaVu's time.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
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
    """The same figure gives the same bytes."""
    # Imported here: most reports find their figures already drawn.
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.layout_engine import ConstrainedLayoutEngine
    from PIL import Image

    png = io.BytesIO()
    pdf = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):
        layout = ConstrainedLayoutEngine()
        canvas = matplotlib.figure.Figure(PAGE_SIZE if figure.wide else COLUMN_SIZE, layout=layout)
        pixels = FigureCanvasAgg(canvas)
        figure.draw(canvas, figure.frame)
        raw, size = pixels.print_to_buffer()  # type: ignore[no-untyped-call]
        canvas.set_layout_engine(None)  # The layout stands, and any engine would make savefig draw twice.
        canvas.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Title": figure.title})
    Image.frombytes("RGBA", size, raw).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(png, "png")
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
