"""Why a token got its tag."""

from dataclasses import dataclass

from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable

NO_ANSWER = "(no answer)"


@dataclass(frozen=True)
class Opinion:
    """A member's tag, its own score for it if it has one, and the combiner's trust in it."""

    member: str
    tag: str | None
    score: float | None
    trust: float | None


@dataclass(frozen=True)
class Explanation:
    word: str
    tag: str | None
    n_best: list[tuple[str, float]]
    opinions: list[Opinion]
    details: list[str]

    @property
    def reason(self) -> str:
        backers = [opinion.member for opinion in self.opinions if opinion.tag == self.tag]
        source = (
            "every member gave it"
            if len(backers) == len(self.opinions)
            else f"{', '.join(backers) or 'no member'} gave it"
        )
        rivals = [(tag, trust) for tag, trust in self.n_best if tag != self.tag]
        if not rivals:
            return f"{source}, and it had no rival"
        rival, lead = rivals[0][0], dict(self.n_best).get(self.tag or "", 0.0) - rivals[0][1]
        if lead > 0:
            return f"{source}, and its trust is {lead:.3f} above that of {rival}"
        return f"{source}, and it {'won the tie with' if lead == 0 else 'fits the sentence better than'} {rival}"

    def __str__(self) -> str:
        ranking = ", ".join(f"{tag} {trust:.3f}" for tag, trust in self.n_best)
        name_width, tag_width = (
            max(len(text or NO_ANSWER) for text in column)
            for column in zip(*((o.member, o.tag) for o in self.opinions), strict=True)
        )
        lines = [f"{self.word}\t{self.tag or NO_ANSWER}\t{ranking}"]
        for opinion in self.opinions:
            values = {"trust": opinion.trust, "own score": opinion.score}
            figures = ", ".join(f"{name} {value:.3f}" for name, value in values.items() if value is not None)
            said = opinion.tag or NO_ANSWER
            lines.append(f"  {opinion.member:<{name_width}}  {said:<{tag_width}}  {figures}".rstrip())
        return "\n".join([*lines, f"  why: {self.reason}", *(f"    {line}" for line in self.details)])


def explain(table: PredictionTable, result: Prediction, details: list[list[str]]) -> list[Explanation]:
    answers = {name: tags.strings() for name, tags in table.labels().items()}
    explanations = []
    for token, (word, tag) in enumerate(zip(table.text.words.strings(), result.tags.strings(), strict=True)):
        n_best, opinions = result.n_best(token), []
        for place, (name, tags) in enumerate(answers.items()):
            column, said = table.columns.get(name), tags[token]
            score = dict(column.n_best(token)).get(said or "") if column and column.best_tags is not None else None
            trust = None
            if column and said:
                trust = (
                    dict(n_best).get(said, 0.0)
                    if result.member_trust is None
                    else float(result.member_trust[token, place])
                )
            opinions.append(Opinion(name, said, score, trust))
        explanations.append(Explanation(word or "", tag, n_best, opinions, details[token]))
    return explanations
