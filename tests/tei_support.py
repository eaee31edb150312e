"""Small ways to make TEI, read it, annotate it and validate it."""

import gzip
import io
import os
import re
import shutil
import subprocess
from functools import partial

import pytest

from efbench.corpus.labels import Labels
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source
from efbench.formats.tei.reader import read_tei
from efbench.segmentation.untrained import UntrainedSegmenter

SEGMENTER = UntrainedSegmenter({".", "harbour"})
HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>No text.</title></titleStmt><publicationStmt><p/></publicationStmt>"
    "<sourceDesc><p/></sourceDesc></fileDesc></teiHeader>"
)


def source(data, name="a.xml"):
    return Source(name, partial(io.BytesIO, data.encode() if isinstance(data, str) else data))


def blocks(data, **options):
    return list(read_tei(source(data), ReadOptions(segmenter=SEGMENTER, **options)))


def document(body, header=HEADER, attributes=' xml:lang="en"'):
    root = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"{attributes}>'
    return f"{root}{header}<text><body>{body}</body></text></TEI>".encode()


def sentences(data, **options):
    return [" ".join(words) for block in blocks(data, **options) for words in block.text.sentences()]


def annotated(data, values=None, **options):
    """With the same value for each word in each layer."""

    def rewritten(block):
        layers = {name: Labels.of([value] * block.text.n_tokens) for name, value in (values or {"pos": "X"}).items()}
        return block.original.rewrite(layers)

    return b"".join(map(rewritten, blocks(data, **options)))


def body_of(data):
    return re.search("(?s)<body>(.*)</body>", data.decode())[1]


def schema_errors(data_dir, folder, documents):
    """What jing finds wrong with these documents under `tei_all`."""
    if not shutil.which("jing"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs jing")
    (folder / "tei_all.rng").write_bytes(gzip.decompress((data_dir / "formats" / "tei_all.rng.gz").read_bytes()))
    for number, data in enumerate(documents):
        (folder / f"{number}.xml").write_bytes(data)
    names = [f"{number}.xml" for number in range(len(documents))]
    result = subprocess.run(["jing", "tei_all.rng", *names], cwd=folder, capture_output=True, text=True, timeout=600)
    errors = [line[:200] for line in result.stdout.splitlines()]
    assert bool(result.returncode) == bool(errors), result.stderr
    return errors
