"""`efbench train`."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.cli.paths import guarded
from efbench.cli.presets import find_preset

if TYPE_CHECKING:
    from efbench.corpus.block import Block
    from efbench.model.pipeline import Pipeline

log = logging.getLogger(__name__)

_MOST_TYPOS = 20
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
def train(
    corpora: tuple[Path, ...],
    output: Path,
    column: tuple[str, ...],
    preset: str,
    lexicon: Path | None,
    raw: tuple[Path, ...],
    also: tuple[Path, ...],
    teacher: Path | None,
    overrides: tuple[str, ...],
    config_dir: Path | None,
    word_column: str | None,
    format: str | None,
    encoding: str,
    header: bool | None,
    folds: int,
    by_document: bool,
    seed: int,
    jobs: int,
    force: bool,
) -> None:
    """Learn your corpus's tokens, sentences and layers, report the accuracy, and save the model."""
    guard = guarded("train", [output], [*corpora, lexicon, teacher, *raw, *also], force)
    with working():
        from efbench.corpus.files import read_annotated
        from efbench.formats.conllu import TAG_COLUMNS
        from efbench.formats.options import ReadOptions
        from efbench.workflows.train_pipeline import train_pipeline

        chosen = find_preset(preset, overrides, config_dir)
        options = ReadOptions(o.joined(column), word_column, format, encoding, header)
        block = read_annotated(corpora, options, several=True, others=TAG_COLUMNS, to_learn_from=True)
        _name_typos(block)
        model = train_pipeline(
            block,
            block.columns.tags,
            chosen,
            lexicon=lexicon,
            raw=raw,
            also=also,
            teacher=teacher,
            encoding=encoding,
            folds=folds,
            by_document=by_document,
            seed=seed,
            jobs=jobs,
        )
        model.save(output)
    guard.remember(output)
    print(f"{_summary(model)}\n\nSaved {output}")


def _name_typos(block: Block) -> None:
    from efbench.corpus.typos import likely_typos

    for layer in block.columns.tags:
        for typo in likely_typos(block, layer)[:_MOST_TYPOS] if layer not in ("lemma", "feats") else ():
            log.warning("Is the tag %r a typo for %r? It is in %s", typo.tag, typo.meant, "; ".join(typo.places))


def _summary(model: Pipeline) -> str:
    record = model.record
    columns = "" if model.layers == ("tag",) else f", column{'s' * (len(model.layers) > 1)} {', '.join(model.layers)}"
    lines = [f"Accuracy under {record['folds']}-fold cross-validation on {record['tokens']:,} tokens{columns}, %", ""]
    is_joint = len(model.layers) > 1
    shown = record["layers"] if model.reranker else record["accuracy"]
    width = max(map(len, shown))
    for name, accuracy in shown.items():
        lines.append(f"{name:<{width}}  {100 * accuracy:6.2f}{'  <- the model' * (name == record['system'])}")
    lines.append("")
    if growth := record["growth"]:
        what = f"{growth['member']} gets all of a word's tags right for" if is_joint else f"{growth['member']} reaches"
        lines.append(
            f"{what} {100 * growth['half']:.2f} with half of the data, and {100 * growth['all']:.2f} with all."
        )
    if known := record.get("knowledge"):
        lines.append(f"It has also learned from {', '.join(_SOURCES[name].format(n) for name, n in known.items())}.")
    if teacher := record.get("teacher"):
        reached = f" The teacher reaches {100 * teacher['accuracy']:.2f}." if "accuracy" in teacher else ""
        lines.append(f"It has also learned from {teacher['tokens']:,} tokens that its teacher tagged.{reached}")
    if record["untagged"]:
        lines.append(
            f"Words without a tag are context, and are neither learned from nor scored: {record['untagged']:,}."
        )
    if record["repeated_sentences"]:
        lines.append(f"Sentences that repeat an earlier one are left out: {record['repeated_sentences']:,}.")
    return "\n".join(lines).rstrip()
