"""Which edits change a module's checksum."""

import pytest

from efbench.runtime.fingerprint import _parse, source_checksum

SOURCE = '''"""A module."""
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from . import hints
class Marker:
    """Says nothing."""
def area(width, height):
    """Multiplies."""
    try:
        return width * height + len("unit")
    except TypeError:
        from . import lazy
'''


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("def area", "# A comment.\n\n\ndef area", False),
        ("Multiplies.", "Gives the product.", False),
        ('    """Multiplies."""\n', "", False),
        ('"""Says nothing."""', "pass", False),
        ('width * height + len("unit")', "(\n(width*height)\n + len('unit')\n)", False),
        ("\n", "\r\n", False),
        ("HINT = 1", "HINT = 2", False),
        ("LAZY = 1", "LAZY = 2", True),
        ("width * height", "width + height", True),
        ("unit", "units", True),
    ],
)
def test_only_code_counts(write, tmp_path, monkeypatch, old, new, matters):
    files = {"__init__": "", "area": SOURCE, "hints": "HINT = 1", "lazy": "LAZY = 1"}
    monkeypatch.syspath_prepend(tmp_path)

    def checksum(edit):
        for name, source in files.items():
            write(f"shapes/{name}.py", edit(source))
        _parse.cache_clear()
        return source_checksum("shapes.area")

    assert (checksum(str) != checksum(lambda source: source.replace(old, new))) == matters
