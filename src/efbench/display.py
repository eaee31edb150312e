"""How models, corpora and results show themselves in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape


def html_table(caption: str, rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> str:
    """A small table for `_repr_html_`. Every cell is shown as text."""
    head = f"<thead>{_row('th', header)}</thead>" if header else ""
    body = "".join(_row("td", row) for row in rows)
    # The class keeps Jupyter from taking the text between two tags such as `PRP$` for a formula.
    return f'<table class="tex2jax_ignore"><caption>{escape(caption)}</caption>{head}<tbody>{body}</tbody></table>'


def _row(element: str, cells: Sequence[object]) -> str:
    shown = (f'<{element} dir="auto">{escape(str(cell))}</{element}>' for cell in cells)
    return f"<tr>{''.join(shown)}</tr>"
