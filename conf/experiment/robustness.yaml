# @package _global_
# Accuracy on text in capitals, without accents or in old letters; for any dataset, taggers and combiners
# Does an ensemble suffer less than its members when text is not spelt like the corpus?
defaults:
  - override /dataset: partut
  - override /taggers: best
  - override /combiners: boosted_forest

study:
  _target_: efbench.experiment.robustness.Robustness
