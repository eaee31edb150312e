"""Adjusts the pages for `make docs`. They are written to be read in the repository too."""

import re

import efbench

_TITLE = re.compile(r"^(```\w+) title=(\S+)$", re.MULTILINE)


def on_page_markdown(markdown, **_):
    """Quote the titles of blocks, and give each public name its entry."""
    entries = (f"::: efbench.{name}\n    options:\n      show_root_heading: true\n" for name in efbench.__all__)
    return _TITLE.sub(r'\1 title="\2"', markdown).replace("::: efbench\n", "\n".join(entries))
