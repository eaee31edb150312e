"""All the counts that tables and figures are made from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from efbench.arrays import Bools
from efbench.corpus.labels import Labels
from efbench.corpus.tagmap import TagMap
from efbench.evaluation import accuracy, agreement, per_tag, significance, trust
from efbench.evaluation.scored import Record, Scored
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable


class Counts(defaultdict[str, list[Record]]):
    """Named lists of records."""

    def __init__(self) -> None:
        super().__init__(list)

    def add(self, name: str, records: list[Record], **labels: Any) -> None:
        self[name] += [{**labels, **record} for record in records]

    def add_part(self, part: str, scored: Scored, known: Bools | None) -> None:
        """What is counted on the training and the test part alike."""
        self.add("accuracy", accuracy.accuracy(scored, known), part=part)
        self.add("patterns", agreement.by_pattern(scored), part=part)
        self.add("pairs", agreement.tagger_pairs(scored), part=part)

    def add_test(
        self,
        table: GoldTable,
        n_taggers: int,
        known: Bools | None = None,
        tag_map: TagMap | None = None,
        taggings: Sequence[Labels] = (),
    ) -> None:
        scored = Scored.of(table, n_taggers)
        self.add_part("test", scored, known)
        self.add("lengths", accuracy.by_sentence_length(scored))
        self.add("tags", per_tag.per_tag(scored))
        self.add("confusions", per_tag.confusions(scored))
        self.add("significance", significance.against_best_tagger(scored), tokens="all")
        if known is not None:
            self.add("significance", significance.against_best_tagger(scored, ~known), tokens="unknown")
        if tag_map:
            coarse = accuracy.mapped(scored, tag_map)
            self.add("mapped_accuracy", accuracy.accuracy(coarse))
            self.add("mapped_tags", per_tag.per_tag(coarse))
            self.add("unmapped", accuracy.unmapped_tags(scored, tag_map))
        if len(taggings) > 1:
            self.add("taggings", accuracy.against_taggings(scored, taggings))
        for system in scored.systems[n_taggers:]:
            self._add_trust(system, table.inputs.columns[system].renumbered(scored.tagset), scored)

    def _add_trust(self, system: str, prediction: Prediction, scored: Scored) -> None:
        if prediction.best_tags is None:
            return
        answers = trust.trust_in_answer(prediction), prediction.tags.ids == scored.gold
        self.add("calibration", trust.calibration(*answers), system=system, of="answers")
        self.add("coverage", trust.coverage(*answers), system=system)
        self.add("n_best", trust.n_best_hits(prediction, scored.gold), system=system)
        if prediction.member_trust is not None:
            self.add(
                "calibration",
                trust.calibration(*trust.level1_outputs(prediction, scored.gold)),
                system=system,
                of="level1",
            )
            self.add("trust_patterns", trust.trust_patterns(prediction, scored.gold), system=system)
