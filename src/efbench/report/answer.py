"""The answer that a report opens with: who won, by how much, and whether that is significant."""

from collections.abc import Callable

import pandas as pd

from efbench.report.exhibits import COUNT, P_VALUE, Table, listing, sentences
from efbench.report.grid import stated_p
from efbench.report.names import measure_name
from efbench.report.ranking import ANY, Contender, Ranking
from efbench.report.verdicts import citation

MOST_ROWS = 20
MOST_WINNERS_NAMED = 3

NameOf = Callable[[str], str]


def verdict(ranking: Ranking, name_of: NameOf) -> list[str]:
    """The answer in sentences."""
    winner, *_ = winners = ranking.winners
    score = _score(ranking, winner)
    if len(ranking.ranked) == 1:
        return [f"{described(winner, name_of)} has {score}."]
    names = [described(contender, name_of) for contender in winners[:MOST_WINNERS_NAMED]]
    names += [f"{len(winners) - len(names)} more"] * (len(winners) > len(names))
    text = [f"{listing(names)} {'ranks first' if len(winners) == 1 else 'share the first rank'}, with {score}."]

    runner_up = ranking.ranked[len(winners)] if len(winners) < len(ranking.ranked) else None
    if runner_up and {winner, runner_up} != set(ranking.main_pair or ()):
        subject = "It" if len(winners) == 1 else described(winner, name_of)
        other = f"the runner-up, {described(runner_up, name_of)}"
        text.append(f"{subject} is {_difference(ranking, winner, runner_up, other)}")
    if ranking.main_pair:
        first, second = ranking.main_pair
        is_just_named = len(text) == 1 and winners == [first]
        subject = "It" if is_just_named else _in_role(ranking, first, name_of, is_subject=True)
        text.append(f"{subject} is {_difference(ranking, first, second, _in_role(ranking, second, name_of))}")
    return text


def described(contender: Contender, name_of: NameOf) -> str:
    """Its name, with the settings that its scores depend on."""
    settings = [f"{key}={value}" for key, value in contender.setting.items() if value not in (ANY, contender.system)]
    return name_of(contender.system) + (f" ({' '.join(settings)})" if settings else "")


def significance(ranking: Ranking, first: Contender, second: Contender) -> str:
    """A few words on the difference between two contenders; none if it was not tested."""
    verdicts = ranking.verdicts(first, second)
    if not all(verdict.method for verdict in verdicts):
        return ""
    if len(verdicts) == 1:
        return f"{'significant' if verdicts[0].is_significant else 'not significant'} ({stated_p(verdicts[0].p)})"
    counts = {"better": ranking.n_significant_wins(first, second), "worse": ranking.n_significant_wins(second, first)}
    found = " and ".join(f"{word} on {count}" for word, count in counts.items() if count)
    if not found:
        return f"not significantly different on any of the {len(verdicts)} datasets"
    return f"significantly {found} of the {len(verdicts)} datasets"


def ranking_table(ranking: Ranking, name: str) -> Table:
    """The contenders from the best down, each with its test against the winner."""
    winner = ranking.ranked[0]
    always_shown = {ranking.best_of("tagger"), *(ranking.main_pair or ())}
    shown = [
        contender
        for place, contender in enumerate(ranking.ranked)
        if place < MOST_ROWS or contender in always_shown or contender.system in ranking.names.own
    ]
    measure = measure_name(ranking.sweep.measure)
    scores = pd.Series([ranking.scores[contender] for contender in ranking.ranked], ranking.ranked)
    ranks = scores.round(9).rank(method="min", ascending=False)
    rows = [
        {
            "Rank": ranks[contender],
            measure: scores[contender],
            "SD": contender.on(ranking.datasets[0]).spread if _shows_spreads(ranking) else None,
            "Behind": scores[winner] - scores[contender],
            **_tested(ranking, contender),
        }
        for contender in shown
    ]
    index = pd.MultiIndex.from_tuples([contender.label for contender in shown], names=["System", *ranking.keys])
    frame = pd.DataFrame(rows, index).dropna(axis=1, how="all")
    unranked = dict.fromkeys(ranking.names(c.system) for c in ranking.contenders if c not in ranking.scores)
    verdicts = [verdict for contender in shown[1:] for verdict in ranking.verdicts(winner, contender)]
    note = sentences(
        f"Means over {len(ranking.datasets)} datasets." * (len(ranking.datasets) > 1),
        "± is the standard deviation over the seeds." * ("SD" in frame),
        "The settings were run with different seeds, and are ranked on those that they share, if any."
        * ranking.has_unequal_seeds,
        citation(verdicts, "the winner"),
        f"{len(ranking.ranked) - len(shown)} of lower rank are left out." * (len(shown) < len(ranking.ranked)),
        f"Not ranked where they lack a dataset: {listing(unranked)}." if unranked else "",
    )
    best = {(contender.label, measure) for contender in ranking.winners if len(ranking.ranked) > 1}
    spreads = {measure: "SD"} if "SD" in frame else {}
    return Table(name, "Ranking, %", frame, note, {"Rank": COUNT, "p": P_VALUE}, best, spreads)


def _shows_spreads(ranking: Ranking) -> bool:
    return len(ranking.datasets) == 1 and not ranking.has_unequal_seeds


def _tested(ranking: Ranking, contender: Contender) -> dict[str, object]:
    winner = ranking.ranked[0]
    if contender in ranking.winners:
        return {"p": None, "Verdict": "winner" if len(ranking.ranked) > 1 else None}
    verdicts = ranking.verdicts(winner, contender)
    if not all(verdict.method for verdict in verdicts):
        return {"p": None, "Verdict": None}
    if len(verdicts) > 1:
        n_losses = ranking.n_significant_wins(winner, contender)
        return {"p": None, "Verdict": f"significantly worse on {n_losses or 'none'} of {len(verdicts)}"}
    return {"p": verdicts[0].p, "Verdict": f"{'' if verdicts[0].is_significant else 'not '}significantly worse"}


def _score(ranking: Ranking, contender: Contender) -> str:
    measure = ranking.sweep.measure
    score = f"{ranking.scores[contender]:.2f}%"
    text = f"an accuracy of {score}" if measure == "accuracy" else f"{score} for “{measure_name(measure)}”"
    if len(ranking.datasets) > 1:
        return f"{text} on average over {len(ranking.datasets)} datasets"
    if ranking.has_unequal_seeds:
        return f"{text} on the seeds that the settings share"
    n_seeds = len(contender.on(ranking.datasets[0]).by_seed)
    return text if n_seeds == 1 else f"{text} on average over {n_seeds} seeds"


def _in_role(ranking: Ranking, contender: Contender, name_of: NameOf, is_subject: bool = False) -> str:
    name = described(contender, name_of)
    roles = {other.role for other in ranking.main_pair or ()}
    needs_no_role = len(roles) == 1 or (is_subject and contender in ranking.winners)
    if needs_no_role or contender is not ranking.best_of(contender.role):
        return name
    return f"The best {contender.role}, {name}," if is_subject else f"the best {contender.role}, {name}"


def _difference(ranking: Ranking, first: Contender, second: Contender, second_name: str) -> str:
    """The rest of a sentence that starts "The first is"."""
    gain = ranking.scores[first] - ranking.scores[second]
    if abs(gain) < 1e-9:
        return f"level with {second_name}."
    amount = f"{abs(gain):.2f}" if abs(gain) >= 0.005 else "less than 0.01"
    text = f"{amount} points {'above' if gain > 0 else 'below'} {second_name}"
    if not (words := significance(ranking, first, second)):
        return f"{text}. These runs allow no test of that difference."
    return f"{text}, which is {words}." if len(ranking.datasets) == 1 else f"{text}, and {words}."
