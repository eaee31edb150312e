# @package _global_
# Brown's `learned` as gold, and its other categories as raw text for a teacher to tag
# How much of `best` can a tagger with the speed of `fast` learn?
# Compare: distilled against fast
defaults:
  - /dataset@knowledge.raw: brown
  - override /dataset: brown_learned
  - override /taggers: best
  - override /combiners: boosted_forest

study:
  _target_: efbench.experiment.distillation.Distillation
  folds: 3
