"""Self-contained HTML pages."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from efbench.report.exhibits import Table
from efbench.report.grid import Grid
from efbench.report.widths import column_blocks

# In the em of `widths`, whose letters are narrower than a browser's.
_SCREEN_WIDTH = 56
_CELL_PADDING = 1.3

_TEMPLATES = Environment(
    loader=PackageLoader("efbench.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, **values: Any) -> str:
    """A template filled with these values, which are shown as text."""
    return _TEMPLATES.get_template(template).render(**values)


def width_blocks(table: Table) -> list[Grid]:
    """A table as one grid, or as several if it is too wide for a laptop's screen."""
    return column_blocks(Grid.of(table), _SCREEN_WIDTH, _CELL_PADDING)
