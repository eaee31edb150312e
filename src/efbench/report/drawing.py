"""A figure as PNG and PDF."""

import io

from efbench.report.exhibits import Figure

_STYLE = {
    "figure.figsize": (6.4, 3.8),
    "figure.constrained_layout.use": True,
    "savefig.dpi": 150,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "lines.markersize": 4,
    "text.parse_math": False,  # Names may hold dollar signs.
    "pdf.fonttype": 42,
}


def draw(figure: Figure) -> dict[str, bytes]:
    """The same figure gives the same bytes."""
    # Imported here: most reports find their figures already drawn.
    import matplotlib.figure
    import matplotlib.style
    from PIL import Image

    with matplotlib.style.context(["default", _STYLE]):
        canvas, png, pdf = matplotlib.figure.Figure(), io.BytesIO(), io.BytesIO()
        figure.draw(canvas, figure.frame)
        canvas.savefig(png, format="png")
        canvas.set_layout_engine("none")  # The layout stands, and finding it takes most of the time.
        canvas.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Title": figure.title})
    small = io.BytesIO()
    Image.open(png).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(small, "png")
    return {"png": small.getvalue(), "pdf": pdf.getvalue()}
