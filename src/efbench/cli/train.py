"""`efbench train`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from efbench.cli import options as o

if TYPE_CHECKING:
    from efbench.model.pipeline import Pipeline

_SOURCES = {
    "lexicon_words": "a lexicon of {:,} words",
    "raw_tokens": "{:,} tokens of raw text",
    "related_tokens": "{:,} tokens of a related corpus",
}


@click.command()
@o.corpora
@click.option("--output", "-o", type=Path, required=True, metavar="MODEL", help="The model file to write.")
@o.column
@o.preset(default="best")
@o.lexicon
@click.option("--raw", multiple=True, type=Path, metavar="PATH", help="Untagged text to learn from too.")
@click.option(
    "--also", multiple=True, type=Path, metavar="CORPUS", help="A related corpus, of any tagset, to learn from too."
)
@click.option(
    "--teacher", type=Path, metavar="MODEL", help="For the preset distilled: the model that tags the raw text."
)
@o.overrides
@o.config_dir
@o.corpus_layout
@o.folds(default=5)
@o.by_document
@o.seed
@o.jobs
@o.force
def train(corpora: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Learn your corpus's tokens, sentences and layers, report the accuracy, and save the model."""
    from efbench.workflows.train import train

    model = train(corpora, output=output, **options)
    paragraphs = [_accuracy(model), _if_listed(model.record), _scope(model.record), _notes(model), [f"Saved {output}"]]
    print("\n\n".join(filter(None, map("\n".join, paragraphs))))


def _accuracy(model: Pipeline) -> Iterator[str]:
    record = model.record
    columns = "" if model.layers == ("tag",) else f", column{'s' * (len(model.layers) > 1)} {', '.join(model.layers)}"
    yield f"Accuracy under {record['folds']}-fold cross-validation on {record['tokens']:,} tokens{columns}, %\n"
    shown = record["layers"] if model.reranker else record["accuracy"]
    width = max(map(len, shown))
    for name, accuracy in shown.items():
        yield f"{name:<{width}}  {100 * accuracy:6.2f}{'  <- the model' * (name == record['system'])}"


def _if_listed(record: Mapping[str, Any]) -> Iterator[str]:
    if listed := record.get("layers_if_listed"):
        figures = ", ".join(f"{layer} {100 * accuracy:.2f}" for layer, accuracy in listed.items())
        yield "That is for unlisted words: it leaves out the lexicon's lines for the words of the corpus."
        yield f"Text that the lexicon fits as well as it fits the corpus gets: {figures}."


def _scope(record: Mapping[str, Any]) -> Iterator[str]:
    """What text the figures are for."""
    if record["documents"] == 1:
        yield "The corpus is one document, or marks no others, so these figures are for more of that very document."
        yield "Any other text will score lower, and with a small corpus far lower."
    else:
        yield f"These figures are for more text like the corpus's {record['documents']:,} documents."
        yield "Text of another genre, period or spelling will score lower."
    yield "`efbench tag` ends with an estimate for the text that you give it."


def _notes(model: Pipeline) -> Iterator[str]:
    record = model.record
    if curve := record["growth"]:
        member = curve["member"]
        what = f"{member} gets all of a word's tags right for" if len(model.layers) > 1 else f"{member} reaches"
        yield f"{what} {100 * curve['half']:.2f} with half of the data, and {100 * curve['all']:.2f} with all."
    if known := record.get("knowledge"):
        yield f"It has also learned from {', '.join(_SOURCES[name].format(n) for name, n in known.items())}."
    if teacher := record.get("teacher"):
        reached = f" The teacher reaches {100 * teacher['accuracy']:.2f}." if "accuracy" in teacher else ""
        yield f"It has also learned from {teacher['tokens']:,} tokens that its teacher tagged.{reached}"
    if record["untagged"]:
        yield f"Words without a tag are context, and are neither learned from nor scored: {record['untagged']:,}."
    if record["repeated_sentences"]:
        yield f"Sentences that repeat an earlier one are left out: {record['repeated_sentences']:,}."
