"""Self-contained HTML pages."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from efbench.report.exhibits import Figure, Section, Table
from efbench.report.render import Grid


def render_page(template: str, **values: Any) -> str:
    loader = PackageLoader("efbench.report")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template(template).render(**values)


def report_page(title: str, sections: Sequence[Section], images: Mapping[Figure, bytes]) -> str:
    return render_page(
        "report.html",
        title=title,
        sections=sections,
        grid=lambda exhibit: Grid.of(exhibit) if isinstance(exhibit, Table) else None,
        image=lambda figure: base64.b64encode(images[figure]).decode(),
    )
