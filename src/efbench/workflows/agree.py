"""How far annotators agree, and the words that they dispute."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from efbench.arrays import Ints
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import Review, name_at
from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER, merge_names
from efbench.corpus.layer_names import LEMMA
from efbench.corpus.sentence_ends import cut_long_text
from efbench.display import html_table
from efbench.errors import option, require
from efbench.evaluation.annotators import MEASURE_NAMES, LayerAgreement, measure
from efbench.formats.options import ColumnNames, ReadOptions
from efbench.output.overwriting import Guard, PathName
from efbench.workflows import systems as outside
from efbench.workflows.aligned import common_layers, read_alike
from efbench.workflows.review_files import ReviewFiles
from efbench.workflows.system_names import Systems, is_path, name_systems

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """How far some annotators agree in each of the `layers`, and their `disputes` on the first one's words.

    `same_words` has, for each pair of annotators, the F1 of the words that they cut the text into.
    """

    annotators: tuple[str, ...]
    layers: Mapping[str, LayerAgreement]
    same_words: Mapping[tuple[str, str], float]
    disputes: Review

    def n_disputes(self) -> dict[str, int]:
        """The number of disputes in each layer."""
        counts = Counter(doubt.column for doubt in self.disputes.doubts)
        return {layer: counts[layer] for layer in self.layers}

    def summary(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Measures are fractions, or None where they are undefined."""
        n_disputes = self.n_disputes()
        return {
            "annotators": list(self.annotators),
            "layers": {layer: {**own.summary(), "disputes": n_disputes[layer]} for layer, own in self.layers.items()},
            "tokenisation": [{"first": a, "second": b, "words_f1": f1} for (a, b), f1 in self.same_words.items()],
        }

    def to_frame(self) -> pd.DataFrame:
        """A row for each layer, for each pair of annotators in it, and for each of its tags.

        The columns `first` and `second` are empty but in a pair's row, and `tag` is empty but in a tag's. Each measure
        has the bounds of its 95% interval in the columns `MEASURE_low` and `MEASURE_high`.
        """
        import pandas as pd

        rows = []
        for layer, own in self.layers.items():
            about = {"column": layer, "first": None, "second": None, "tag": None}
            rows.append(about | own.overall.record())
            rows += [about | {"first": a, "second": b} | pair.record() for (a, b), pair in own.pairs.items()]
            rows += [about | {"tag": tag} | measures.record() for tag, measures in own.tags.items()]
        return pd.DataFrame(rows)

    def __repr__(self) -> str:
        alphas = (f"{layer} {own.overall.krippendorff_alpha.spelt(False)}" for layer, own in self.layers.items())
        about = f"alpha: {', '.join(alphas)}; {len(self.disputes):,} disputes"
        return f"<Agreement of {len(self.annotators)} annotators, {about}>"

    def _repr_html_(self) -> str:
        n_disputes = self.n_disputes()
        measures = list(MEASURE_NAMES)[: 3 if len(self.annotators) == 2 else 2]
        rows = [
            [layer, own.overall.words, n_disputes[layer], *(own.overall.estimates()[name].spelt() for name in measures)]
            for layer, own in self.layers.items()
        ]
        caption = f"Agreement of {', '.join(self.annotators)}, with 95% intervals"
        return html_table(caption, rows, ["Layer", "Words", "Disputes", *map(MEASURE_NAMES.__getitem__, measures)])


def agree(
    files: Systems,
    *,
    column: ColumnNames | None = None,
    model: Any = None,
    output: PathName | None = None,
    report: PathName | None = None,
    tag_map: PathName | Mapping[str, str] | None = None,
    seed: int = 0,
    word_column: str | int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    force: bool = False,
) -> Agreement:
    """Measure how far two or more annotators agree on one text, and list their disputes, as `efbench agree` does.

    A word counts in a layer if at least two annotators have that word and gave it a value. The files may differ in
    format and in tokenisation, and may share only some of their sentences.

    Args:
        files: A list of the annotators' files, or a dictionary from their names. Each may also be a folder, a pandas
            table with a row per word, or sentences of (word, tag).
        column: The layers to compare. By default these are all that two annotators fill.
        model: A model, its file or `ud:NAME`, whose value is shown beside each dispute. It counts in no measure.
        output: A `.tsv` or `.csv` file to write the disputes to. `correct` applies its decisions to the first file.
        report: The page on which to settle the disputes. By default it is written beside `output`.
        tag_map: New names for the tags of all but the first annotator: a dictionary, or a file of old TAB new.
        seed: The seed of the resampling that gives the intervals.
        word_column: The column of the words, by name or number.
        format: The files' format, if their extensions do not tell it.
        encoding: The files' encoding.
        header: Whether a table's first row names its columns.
        force: Replace an output that efbench did not write itself.
    """
    require(isinstance(seed, int) and seed >= 0, f"{option('seed')} takes a whole number from 0, not {seed!r}.")
    options = ReadOptions(column, word_column, format, encoding, header)
    named = name_systems(files)
    require(len(named) > 1, "Agreement needs the files of at least two annotators.")
    guard = Guard("agree", named.values(), force, also_read=[model, tag_map])
    review_files = ReviewFiles(output, report)
    review_files.check(guard)

    renaming = outside.load_map(tag_map)
    outputs = read_alike(named, None, options, outside.load_map(None))
    blocks = {name: (own.mapped(renaming) if k else own).block for k, (name, own) in enumerate(outputs.items())}
    layers = common_layers(blocks)
    words = _Words.of(blocks)
    words.tell_of_unshared()

    first_name, first = next(iter(blocks.items()))
    correctable = tuple(layer for layer in layers if layer in first.layers)
    if lacking := [layer for layer in layers if layer not in correctable]:
        log.warning("%s has no %s, so those disputes are not listed", first_name, ", ".join(lacking))
    opinion = {} if model is None else _opinion(model, first, options, blocks)
    doubts = [doubt for layer in correctable for doubt in words.disputes(layer, opinion)]
    disputes = Review(first, correctable, sorted(doubts, key=lambda doubt: doubt.word), purpose="disputes")

    result = Agreement(
        tuple(blocks), {layer: words.agreement(layer, seed) for layer in layers}, words.same_words(), disputes
    )
    review_files.write(disputes, guard, f"Disputes between {', '.join(blocks)}")
    return result


def _opinion(model: Any, words: Block, options: ReadOptions, annotators: Mapping[str, Block]) -> dict[str, Block]:
    """The model's values for the first annotator's words, under a name that no annotator has."""
    from efbench.workflows.load import load

    name = "model"
    while name in annotators:
        name += "'"
    output = outside.read_system(
        name, load(model) if is_path(model) or not outside.is_model(model) else model, words, options
    )
    return {name: output.named_like(words, name).block}


@dataclass(frozen=True, eq=False)
class _Words:
    """All the words that any annotator has, starting with those of the first.

    `numbers` has a row per word and a column per annotator: the word's number in that annotator's block, or
    `NO_ANSWER`. `sentences` gives each word the number of a sentence of the first annotator.
    """

    blocks: Mapping[str, Block]
    numbers: Ints
    sentences: Ints

    @classmethod
    def of(cls, blocks: Mapping[str, Block]) -> _Words:
        listed = list(blocks.values())
        sentences = cut_long_text(listed[0].text).sentence_of_token()
        if all(outside.have_same_words(listed[0], block) for block in listed):
            return cls(blocks, np.tile(np.arange(len(sentences))[:, None], len(listed)), sentences)
        from efbench.evaluation.alignment import Placed, align
        from efbench.evaluation.shared_sentences import align_shared

        placed = [Placed.of(block) for block in listed]
        numbers = np.empty((0, len(listed)), int)
        places = []
        for annotator, own in enumerate(placed):
            rows = np.full((own.block.text.n_tokens, len(listed)), NO_ANSWER)
            rows[:, annotator] = np.arange(len(rows))
            for later in range(annotator + 1, len(placed)):
                if outside.have_same_words(own.block, listed[later]):
                    rows[:, later] = rows[:, annotator]
                else:
                    rows[:, later] = align_shared(own, placed[later])
            is_new = ~np.isin(rows[:, annotator], numbers[:, annotator])
            starts = own.bounds[np.repeat(np.arange(len(own.bounds) - 1), own.block.surface.lengths)]
            numbers = np.concatenate([numbers, rows[is_new]])
            places.append(starts[is_new])
        for annotator, own in enumerate(placed):
            has_partner = (numbers[numbers[:, annotator] != NO_ANSWER] != NO_ANSWER).sum(axis=1) > 1
            if not has_partner.any():
                align(placed[annotator - 1], own)  # It refuses different texts, and says where they part.
        nearest = np.searchsorted(places[0], np.concatenate(places), side="right") - 1
        return cls(blocks, numbers, sentences[nearest.clip(min=0)])

    def same_words(self) -> dict[tuple[str, str], float]:
        """For each pair of annotators, the F1 of their words."""
        has = dict(zip(self.blocks, (self.numbers != NO_ANSWER).T, strict=True))
        return {
            (a, b): float(2 * (has[a] & has[b]).sum() / (has[a].sum() + has[b].sum())) for a, b in combinations(has, 2)
        }

    def tell_of_unshared(self) -> None:
        """Name the words that only one annotator has, and which so count nowhere."""
        alone = self.numbers[(self.numbers != NO_ANSWER).sum(axis=1) == 1]
        for block, column in zip(self.blocks.values(), alone.T, strict=True):
            if len(own := column[column != NO_ANSWER]):
                log.warning(
                    "%s: no other annotator has the word %r. Words that only this file has are left out: %s",
                    block.place(own[0]),
                    name_at(block.text.words, own[0]),
                    f"{len(own):,}",
                )

    def _values(self, layer: str) -> tuple[dict[str, Ints], tuple[str, ...]]:
        """Each annotator's value for each word, and the values' names."""
        layers = {name: outside.compared_as(block.layer(layer), layer) for name, block in self.blocks.items()}
        names = merge_names(*(labels.names for labels in layers.values()))
        values = {
            name: np.append(labels.ids_in(names), NO_ANSWER)[numbers]
            for (name, labels), numbers in zip(layers.items(), self.numbers.T, strict=True)
            if labels.names
        }
        return values, names

    def agreement(self, layer: str, seed: int) -> LayerAgreement:
        values, names = self._values(layer)
        table = np.column_stack(list(values.values()))
        overall, tags = measure(table, names, self.sentences, per_tag=layer != LEMMA, seed=seed)
        pairs = dict.fromkeys(combinations(values, 2), overall)
        if len(pairs) > 1:
            for a, b in pairs:
                pair = np.column_stack([values[a], values[b]])
                pairs[a, b], _ = measure(pair, names, self.sentences, per_tag=False, seed=seed)
        return LayerAgreement(overall, pairs, tags)

    def disputes(self, layer: str, opinion: Mapping[str, Block]) -> list[Doubt]:
        """The first annotator's words to which another gave a different value, or the only one."""
        values, names = self._values(layer)
        first = next(iter(self.blocks.values()))
        table = np.column_stack(list(values.values()))[: first.text.n_tokens]
        disputed = np.flatnonzero(((table != table[:, :1]) & (table != NO_ANSWER)).any(axis=1))
        by_model = {name: outside.compared_as(block.layer(layer), layer) for name, block in opinion.items()}
        doubts = []
        for word, row in zip(disputed.tolist(), table[disputed].tolist(), strict=True):
            votes = {name: names[value] for name, value in zip(values, row, strict=True) if value != NO_ANSWER}
            advice = {name: value for name, labels in by_model.items() if (value := name_at(labels, word))}
            present = names[row[0]] if row[0] != NO_ANSWER else ""
            doubt = _dispute(word, layer, present, votes, advice)
            doubts.append(_respelt(doubt, present, name_at(first.layers[layer], word)))
        return doubts


def _dispute(word: int, layer: str, present: str, votes: Mapping[str, str], advice: Mapping[str, str]) -> Doubt:
    """The suggestion is the annotators' majority. The model breaks a tie, which else goes against the present value.

    The confidence is the suggestion's share of all voices, the model's included.
    """
    counts = Counter(votes.values())
    suggested = max(counts, key=lambda value: (counts[value], value in advice.values(), value != present))
    voices = {**votes, **advice}
    return Doubt(word, layer, suggested, list(voices.values()).count(suggested) / len(voices), {}, voices)


def _respelt(doubt: Doubt, value: str, spelling: str) -> Doubt:
    """Features in the first file's own order, so that keeping them is no change."""
    votes = {name: spelling if vote == value else vote for name, vote in doubt.votes.items()}
    return doubt._replace(suggested=spelling if doubt.suggested == value else doubt.suggested, votes=votes)
