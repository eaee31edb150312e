"""Ready-made choices of taggers and combiners."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from efbench.combiners.boosted_forest import BoostedForest
from efbench.combiners.contract import Combiner
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.errors import require
from efbench.fitting.systems import check_systems
from efbench.taggers.brill import Brill
from efbench.taggers.contract import Tagger
from efbench.taggers.hmm import Hmm
from efbench.taggers.linear import RichPerceptron
from efbench.taggers.neural.lstm import Lstm
from efbench.taggers.perceptron import Perceptron
from efbench.taggers.schmid import Schmid
from efbench.taggers.trigram import Trigram
from efbench.taggers.unigram import Unigram


@dataclass(frozen=True)
class Preset:
    """Of several combiners, cross-validation keeps the best."""

    taggers: Mapping[str, Tagger]
    combiners: Mapping[str, Combiner] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_systems(self.taggers, self.combiners)
        require(self.combiners or len(self.taggers) == 1, "Several taggers need a combiner.")


PRESETS = {
    "best": Preset(
        {
            "left_to_right": RichPerceptron(),
            "right_to_left": RichPerceptron(backwards=True),
            "lstm": Lstm(),
            "trigram": Trigram(),
        },
        {"boosted_forest": BoostedForest()},
    ),
    "fast": Preset({"lean_perceptron": RichPerceptron(margin=20.0, lean=True)}),
    "thesis": Preset(
        {"unigram": Unigram(), "brill": Brill(), "hmm": Hmm(), "perceptron": Perceptron(), "schmid": Schmid()},
        {"ensemble_forest": EnsembleForest()},
    ),
}


def preset_of(preset: str | Preset) -> Preset:
    require(
        isinstance(preset, Preset) or preset in PRESETS,
        f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.",
    )
    return preset if isinstance(preset, Preset) else PRESETS[preset]
