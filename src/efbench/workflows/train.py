"""Training a model on an annotated corpus."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from efbench.corpus.block import Block
from efbench.corpus.files import CorpusLike, read_annotated
from efbench.corpus.layer_names import is_tag_layer
from efbench.corpus.typos import likely_typos
from efbench.corpus.untagged import UntaggedError
from efbench.errors import InputError, is_command, option
from efbench.fetching.credits import describe
from efbench.fetching.treebank import Treebank
from efbench.fetching.ud_languages import name_after_prefix
from efbench.formats.options import ColumnNames, ReadOptions
from efbench.model.pipeline import Pipeline
from efbench.model.presets import Preset
from efbench.output.overwriting import Guard
from efbench.runtime.compiling_ahead import compiling_ahead
from efbench.training.sources import Places, as_places, names_of
from efbench.workflows.presets import find_preset
from efbench.workflows.train_pipeline import train_pipeline

log = logging.getLogger(__name__)

_MOST_TYPOS = 20


def train(
    corpus: CorpusLike,
    preset: str | Preset = "best",
    *,
    output: str | Path | None = None,
    column: ColumnNames | None = None,
    lexicon: str | Path | None = None,
    raw: Places = None,
    also: CorpusLike | None = None,
    teacher: str | Path | Pipeline | None = None,
    overrides: Sequence[str] = (),
    config_dir: str | Path | None = None,
    word_column: str | int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    folds: int = 5,
    by_document: bool = False,
    seed: int = 0,
    jobs: int = 1,
    force: bool = False,
) -> Pipeline:
    """Train a model of a corpus's tokens, sentences and layers, as `efbench train` does.

    The model's `record["layers"]` has each layer's cross-validated accuracy, which is for more text like the corpus.

    Args:
        corpus: One or more files, folders or `ud:NAME`s; a pandas table with a row per word; a `Corpus`; or
            sentences of (word, tag).
        preset: `best`, `fast`, `neural`, `distilled` or `thesis`; the name of an experiment; or a `Preset`.
        output: A file to save the model in.
        column: The layers to learn, by name or number. By default, all that the corpus fills.
        lexicon: A file with lines of word TAB tag, perhaps with TAB lemma. The model keeps it.
        raw: Files or folders of untagged text to learn from too.
        also: A related corpus, of any tagset, to learn from too. It may be given in the same ways as `corpus`.
        teacher: For the preset `distilled`, the model that tags the raw text. By default, `best` is trained for that.
        overrides: Changes to the preset, as in `efbench run`. The command calls them `--set`.
        config_dir: A folder of your own options for those changes.
        word_column: The column of the words, by name or number.
        format: The format of the corpus's files, if their names and content do not tell it.
        encoding: The encoding of the corpus, the raw text and the related corpus.
        header: Whether a table's first row names its columns.
        folds: The number of folds of the cross-validation.
        by_document: Keep even very large documents whole in the folds.
        seed: The seed of all random choices.
        jobs: The number of cores to use, or -1 for all.
        force: Replace an output that is no model of efbench's.
    """
    places = _as_list(corpus)
    sources = [lexicon, teacher, *as_places(raw, "raw"), *_as_list(also)]
    guard = Guard("train", places, force, also_read=sources)
    guard.check(model=output)
    chosen = find_preset(preset, overrides, config_dir)
    with compiling_ahead("train best" if chosen.combiners else "train fast", jobs):
        block = _read(corpus, ReadOptions(column, word_column, format, encoding, header))
        if not _treebanks_among(places):  # Their tags are not the user's to mend.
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
    files = {"corpus": names_of(places), **model.record["files"]}
    if teachers := names_of([teacher]):
        files["teacher"] = teachers
    treebanks = list(map(describe, _treebanks_among([*places, *sources])))
    model = replace(model, record={**model.record, "files": files, "treebanks": treebanks})
    if output is not None:
        guard.save(output, model)
    return model


def _as_list(given: object) -> list[object]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _read(corpus: CorpusLike, options: ReadOptions) -> Block:
    try:
        return read_annotated(corpus, options, several=True, to_learn_from=True)
    except UntaggedError as error:
        tag = "`efbench tag ud:Italian FILE`" if is_command() else "efbench.tag('ud:Italian', ...)"
        raise InputError(
            f"{error}\nTraining needs a tagged corpus. Without one, use a treebank's model, as in {tag}, or begin "
            f"a corpus of your own with `select`. Beside a tagged corpus, give untagged text with {option('raw')}."
        ) from error


def _treebanks_among(places: Sequence[object]) -> list[Treebank]:
    names = (name for name in map(name_after_prefix, places) if name is not None)
    return list(dict.fromkeys(map(Treebank.named, names)))


def _name_typos(block: Block) -> None:
    for layer in filter(is_tag_layer, block.columns.tags):
        for typo in likely_typos(block, layer)[:_MOST_TYPOS]:
            log.warning("Is the tag %r a typo for %r? It is in %s", typo.tag, typo.meant, "; ".join(typo.places))
