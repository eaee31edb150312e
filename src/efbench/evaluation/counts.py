"""All the counts that tables and figures are made from. Words without a gold tag count nowhere."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.tagmap import TagMap
from efbench.evaluation import accuracy, agreement, confidence, per_tag, significance
from efbench.evaluation.scored import Record, Scored
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable

_KEY_DIGITS = 8


class Counts(defaultdict[str, list[Record]]):
    """Named lists of records."""

    def __init__(self) -> None:
        super().__init__(list)

    def add(self, name: str, records: list[Record], **labels: Any) -> None:
        """Add records under a name, each with these further fields."""
        self[name] += [{**labels, **record} for record in records]

    def add_part(self, part: str, table: GoldTable, n_taggers: int) -> Scored:
        """What is counted on the training and the test part alike."""
        table = table.tagged_only()
        scored = Scored.of(table, n_taggers)
        self.add("accuracy", accuracy.accuracy(scored, table.inputs.known), part=part)
        self.add("patterns", agreement.by_pattern(scored), part=part)
        self.add("pairs", agreement.tagger_pairs(scored), part=part)
        return scored

    def add_test(
        self,
        table: GoldTable,
        n_taggers: int,
        tag_map: TagMap | None = None,
        taggings: Sequence[Labels] = (),
    ) -> Scored:
        """What is counted on the test part."""
        tagged_tokens = np.flatnonzero(table.gold.present())
        table = table.tagged_only()
        scored = self.add_part("test", table, n_taggers)
        self.add("lengths", accuracy.by_sentence_length(scored))
        self.add("tags", per_tag.per_tag(scored))
        self.add("confusions", per_tag.confusions(scored))
        self.add("significance", significance.against_best_tagger(scored), tokens="all")
        if table.inputs.known is not None:
            self.add("significance", significance.against_best_tagger(scored, ~table.inputs.known), tokens="unknown")
        if tag_map:
            coarse = accuracy.mapped(scored, tag_map)
            self.add("mapped_accuracy", accuracy.accuracy(coarse))
            self.add("mapped_tags", per_tag.per_tag(coarse))
            self.add("unmapped", accuracy.unmapped_tags(scored, tag_map))
        if len(taggings) > 1:
            alternatives = [tagging.take(tagged_tokens) for tagging in taggings]
            self.add("taggings", accuracy.against_taggings(scored, alternatives))
        for system in scored.systems[n_taggers:]:
            prediction = table.inputs.columns[system].renumbered(scored.tagset)
            self._add_confidence(system, prediction, scored)
            self._add_facts(system, prediction, scored)
        return scored

    def add_sentences(self, table: GoldTable) -> None:
        """Each system's errors per sentence, for paired tests. A sentence has the same key in every run."""
        scored = Scored.of(table.tagged_only())
        keys = [checksum[:_KEY_DIGITS] for checksum in scored.text.sentence_hashes()]
        self.add("sentence_keys", [{"keys": keys}])
        for system, right in zip(scored.systems, scored.right_per_sentence.T, strict=True):
            errors = scored.text.lengths - right
            self.add("sentence_errors", [{"system": system, "errors": errors.tolist()}])

    def _add_facts(self, system: str, prediction: Prediction, scored: Scored) -> None:
        """A fact about one `member` gets that member's accuracy."""
        for record in map(dict, prediction.facts):
            if "member" in record and prediction.member_tags is not None:
                tags = prediction.member_tags[:, record.pop("member")]
                record["accuracy"] = float((tags == scored.gold).mean())
            self.add(record.pop("fact"), [record], system=system)

    def _add_confidence(self, system: str, prediction: Prediction, scored: Scored) -> None:
        if prediction.best_tags is None:
            return
        own = prediction.confidence()
        right = prediction.tags.ids == scored.gold
        self.add("calibration", confidence.calibration(own, right), system=system, of="answers")
        self.add("coverage", confidence.coverage(own, right), system=system)
        self.add("n_best", confidence.n_best_hits(prediction, scored.gold), system=system)
        if prediction.member_trust is not None:
            outputs = confidence.level1_outputs(prediction, scored.gold)
            self.add("calibration", confidence.calibration(*outputs), system=system, of="level1")
            self.add("trust_patterns", confidence.trust_patterns(prediction, scored.gold), system=system)
