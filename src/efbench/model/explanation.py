"""Why a token got its tag."""

from dataclasses import dataclass

from efbench.predictions.prediction import Prediction
from efbench.predictions.table import PredictionTable

NO_ANSWER = "(no answer)"


@dataclass(frozen=True)
class Opinion:
    """A member's tag, its own score for it if it has one, and the combiner's confidence in it."""

    member: str
    tag: str | None
    score: float | None
    confidence: float | None


@dataclass(frozen=True)
class Explanation:
    """Why a word got its tag: the best tags with their confidence, and what each member said. Print it to read it."""

    word: str
    tag: str | None
    n_best: list[tuple[str, float]]
    opinions: list[Opinion]
    details: list[str]

    @property
    def reason(self) -> str:
        """The decision in one sentence."""
        backers = [opinion.member for opinion in self.opinions if opinion.tag == self.tag]
        source = f"{', '.join(backers) or 'no member'} gave it"
        if len(backers) == len(self.opinions) > 1:
            source = "every member gave it"
        rivals = [(tag, confidence) for tag, confidence in self.n_best if tag != self.tag]
        if not rivals:
            return f"{source}, and it had no rival"
        rival, rival_confidence = rivals[0]
        lead = dict(self.n_best).get(self.tag or "", 0.0) - rival_confidence
        if lead > 0:
            return f"{source}, and its confidence is {lead:.3f} above that of {rival}"
        if lead == 0:
            return f"{source}, and it won the tie with {rival}"
        return f"{source}, and it fits the sentence better than {rival}"

    def __str__(self) -> str:
        ranking = ", ".join(f"{tag} {confidence:.3f}" for tag, confidence in self.n_best)
        name_width = max(len(opinion.member) for opinion in self.opinions)
        tag_width = max(len(opinion.tag or NO_ANSWER) for opinion in self.opinions)
        lines = [f"{self.word}\t{self.tag or NO_ANSWER}\t{ranking}"]
        for opinion in self.opinions:
            values = {"confidence": opinion.confidence, "own score": opinion.score}
            figures = ", ".join(f"{name} {value:.3f}" for name, value in values.items() if value is not None)
            said = opinion.tag or NO_ANSWER
            lines.append(f"  {opinion.member:<{name_width}}  {said:<{tag_width}}  {figures}".rstrip())
        return "\n".join([*lines, f"  why: {self.reason}", *(f"    {line}" for line in self.details)])


def explain(table: PredictionTable, result: Prediction, details: list[list[str]]) -> list[Explanation]:
    """One explanation per word, from the members' table, the result, and the combiner's own lines on each word."""
    answers = {name: tags.strings() for name, tags in table.labels().items()}
    explanations = []
    for token, (word, tag) in enumerate(zip(table.text.words.strings(), result.tags.strings(), strict=True)):
        opinions = []
        for place, (name, tags) in enumerate(answers.items()):
            said = tags[token]
            if name in table.foreign or said is None:
                opinions.append(Opinion(name, said, score=None, confidence=None))
            else:
                score = _own_score(table.columns[name], token, said)
                opinions.append(Opinion(name, said, score, _confidence(result, token, place, said)))
        explanations.append(Explanation(word or "", tag, result.n_best(token), opinions, details[token]))
    return explanations


def _own_score(member: Prediction, token: int, tag: str) -> float | None:
    return None if member.best_tags is None else dict(member.n_best(token)).get(tag)


def _confidence(result: Prediction, token: int, member: int, tag: str) -> float:
    """The combiner's confidence in that member here, if it has one for each; else its score for the member's tag."""
    if result.member_trust is None:
        return dict(result.n_best(token)).get(tag, 0.0)
    return float(result.member_trust[token, member])
