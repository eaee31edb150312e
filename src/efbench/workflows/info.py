"""What a model is: its layers, its data, its accuracy, and how to describe it in a paper."""

from __future__ import annotations

import textwrap
from dataclasses import asdict, dataclass
from typing import Any

from efbench.corpus.layer_names import LEMMA, TAG, layer_of
from efbench.display import html_table
from efbench.fetching.credits import whom_to_cite
from efbench.fetching.ud_languages import name_after_prefix, treebank_named
from efbench.model import storage
from efbench.model.ensemble import Ensemble
from efbench.model.pipeline import Pipeline
from efbench.model.saved_combiner import SavedCombiner
from efbench.workflows.load import ModelName, model_file

_MOST_SHOWN_TAGS = 50
_WIDTH = 100
# For each further source: its size's key in the record's `knowledge`, and how to say it.
_SOURCES = {
    "lexicon": ("lexicon_words", "a lexicon of {:,} words"),
    "raw": ("raw_tokens", "{:,} words of raw text"),
    "also": ("related_tokens", "{:,} words of a related corpus"),
}


@dataclass(frozen=True, repr=False)
class ModelInfo:
    """A description of a model. `print` shows it as `efbench info` does, and `to_dict` gives what `--json` prints.

    Attributes:
        kind: `tagger`, or `combiner` for a saved combiner of other taggers' files.
        version: The version of efbench that trained it.
        trained: When it was trained, in ISO 8601.
        preset: The preset's name. Models of versions before 0.3 do not record it.
        members: The taggers whose output it uses.
        combiner: The method that combines them, if there are several.
        layers: For each layer, its cross-validated `accuracy` as a fraction, its `n_values` in training and, unless
            it holds lemmas, its `tagset`.
        folds: The number of folds of that cross-validation.
        corpus: The gold corpus's `files`, `sentences` and `words`.
        sources: What else it learned from, in words.
        treebanks: For each `ud:NAME` that it learned from, the treebank's `name`, `licence` and `contributors`.
        test_accuracy: For the ready model of a treebank, each layer's accuracy on the test part.
    """

    kind: str
    version: str
    trained: str
    preset: str | None
    members: list[str]
    combiner: str | None
    layers: dict[str, dict[str, Any]]
    folds: int
    corpus: dict[str, Any]
    sources: list[str]
    treebanks: list[dict[str, Any]]
    test_accuracy: dict[str, float]

    @property
    def methods(self) -> str:
        """A sentence for the methods section of a paper."""
        systems = _and(self.members) + (f", combined by {self.combiner}" if self.combiner else "")
        method = f"preset {self.preset}: {systems}" if self.preset else systems
        data = _and([f"{self.corpus['words']:,} words of {self._corpus_name()}", *self.sources])
        figures = _and([f"{about['accuracy']:.1%} for {layer}" for layer, about in self.layers.items()])
        return (
            f"The texts were annotated with efbench {self.version} ({method}), trained on {data}; "
            f"its accuracy under {self.folds}-fold cross-validation on that corpus was {figures}."
        )

    def to_dict(self) -> dict[str, Any]:
        """All fields and the sentence for a methods section, as plain data."""
        return {**asdict(self), "methods": self.methods}

    def __repr__(self) -> str:
        return f"<ModelInfo: a {self.kind} for {', '.join(self.layers)}, from efbench {self.version}>"

    def __str__(self) -> str:
        rows = self._rows()
        indent = max(len(heading) for heading, _ in rows) + 2
        wrapper = textwrap.TextWrapper(
            _WIDTH, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
        )
        lines = [wrapper.fill(f"{heading:<{indent}}{text}") for heading, text in rows]
        return "\n".join([*lines, "", "For a methods section:", self.methods])

    def _repr_html_(self) -> str:
        return html_table(f"An efbench {self.kind}", [*self._rows(), ("For a methods section", self.methods)])

    def _corpus_name(self) -> str:
        return _some(self.corpus["files"], self.treebanks) or "an annotated corpus"

    def _rows(self) -> list[tuple[str, str]]:
        size = f"{self.corpus['words']:,} words in {self.corpus['sentences']:,} sentences"
        rows = [
            ("Made by", f"efbench {self.version}, on {self.trained[:10]}"),
            ("Preset", self.preset or "not recorded"),
            ("Taggers", ", ".join(self.members)),
            ("Combiner", self.combiner or "none"),
            ("Corpus", f"{size}, from {self._corpus_name()}"),
            ("Other sources", "; ".join(self.sources) or "none"),
        ]
        accuracies = {layer: about["accuracy"] for layer, about in self.layers.items()}
        rows.append(("Accuracy", f"{_percentages(accuracies)} ({self.folds}-fold cross-validation on that corpus)"))
        if self.test_accuracy:
            rows.append(("On its test part", _percentages(self.test_accuracy)))
        for about in self.treebanks:
            licence = about["licence"] or "see its page"
            rows.append(("Treebank", f"{about['name']}. Licence: {licence}. Cite {whom_to_cite(about)}."))
        return rows + [(f"Layer {layer}", _values(about)) for layer, about in self.layers.items()]


def info(model: ModelName | Pipeline | SavedCombiner) -> ModelInfo:
    """Describe a model, as `efbench info` does. It may be a file's path, `ud:NAME`, a model or a saved combiner."""
    found = model if isinstance(model, Pipeline | SavedCombiner) else storage.load(model_file(model))
    if isinstance(found, Ensemble):
        found = Pipeline.of(found)
    record = found.record
    if isinstance(found, Pipeline):
        kind = "tagger"
        members = list(found.ensemble.members)
        combiner = record["system"] if found.ensemble.combiner else None
        tagsets = found.tagsets
        layers = {layer: _layer(layer, tagsets[layer], record["layers"][layer]) for layer in found.layers}
    else:
        kind = "combiner"
        members = list(found.model.systems)
        combiner = record["system"]
        records = {record["column"] or TAG: record} | {layer: other.record for layer, other in found.others.items()}
        layers = {layer: _layer(layer, own["tags"], own["accuracy"][own["system"]]) for layer, own in records.items()}
    files = record.get("files", {})
    return ModelInfo(
        kind=kind,
        version=record["efbench"],
        trained=record["time"],
        preset=record.get("preset"),
        members=members,
        combiner=combiner,
        layers=layers,
        folds=record["folds"],
        corpus={"files": files.get("corpus", []), "sentences": record["sentences"], "words": record["tokens"]},
        sources=_sources(record, files),
        treebanks=record.get("treebanks", []),
        test_accuracy=record.get("test_accuracy", {}),
    )


def _layer(name: str, values: tuple[str, ...], accuracy: float) -> dict[str, Any]:
    about = {"accuracy": accuracy, "n_values": len(values)}
    return about if layer_of(name) == LEMMA else about | {"tagset": sorted(values)}


def _sources(record: dict[str, Any], files: dict[str, list[str]]) -> list[str]:
    sizes = record.get("knowledge") or {}
    sources = {kind: wording.format(sizes[key]) for kind, (key, wording) in _SOURCES.items() if key in sizes}
    if teacher := record.get("teacher"):
        sources["teacher"] = f"{teacher['tokens']:,} words of raw text that a slower model had tagged"
    elif files.get("raw"):
        sources.setdefault("raw", "raw text")
    if files.get("lexicon"):
        sources.setdefault("lexicon", "a lexicon")
    named = {kind: _some(names, record.get("treebanks", [])) for kind, names in files.items()}
    return [f"{text} ({named[kind]})" if named.get(kind) else text for kind, text in sources.items()]


def _values(layer: dict[str, Any]) -> str:
    count = f"{layer['n_values']:,} values"
    tagset = layer.get("tagset", [])
    is_short = 0 < len(tagset) <= _MOST_SHOWN_TAGS and not any("=" in tag for tag in tagset)
    return f"{count}: {' '.join(tagset)}" if is_short else count


def _percentages(accuracies: dict[str, float]) -> str:
    return ", ".join(f"{layer} {accuracy:.2%}" for layer, accuracy in accuracies.items())


def _some(files: list[str], treebanks: list[dict[str, Any]]) -> str:
    names = [_in_full(file, treebanks) for file in files]
    return _and(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2:,} more files"])


def _in_full(file: str, treebanks: list[dict[str, Any]]) -> str:
    if (typed := name_after_prefix(file)) is None:
        return file
    name = treebank_named(typed) or typed
    release = next((about["release"] for about in treebanks if about["name"] == name), None)
    return f"the treebank {name} of Universal Dependencies" + (f" {release}" if release else "")


def _and(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
