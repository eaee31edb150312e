"""Self-contained HTML pages."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from efbench.report.exhibits import Figure, Section
from efbench.report.grid import Grid

_TEMPLATES = Environment(
    loader=PackageLoader("efbench.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def report_page(title: str, sections: Sequence[Section], images: Mapping[Figure, bytes]) -> str:
    """`images` has each figure as PNG."""
    encoded = {figure: base64.b64encode(image).decode() for figure, image in images.items()}
    return render_page("report.html", title=title, sections=sections, images=encoded, grid_of=Grid.of)
