"""The papers' figures, and setting ours beside them.

Each YAML file maps an experiment and a table's name to the paper's `source` table, its `columns` and its
`rows`, all in percent. A row of a table with two label columns is named `first / second`. An entry with a
`title` and a `part` is a table that we make only because the paper has it.

A figure of ours overlays the table of its name, or else the entry of its name under `figures`.
"""

from efbench.report.published.beside import Published, published_for

__all__ = ["Published", "published_for"]
