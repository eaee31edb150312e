# @package _global_
# A little of EWT as gold, and the word-tag pairs of the rest as a lexicon
# How much gold is a lexicon worth?
defaults:
  - override /dataset: ewt
  - override /taggers: best
  - override /combiners: boosted_forest

knowledge:
  lexicon: ${dataset}

study:
  _target_: efbench.experiment.knowledge_curve.KnowledgeCurve
  tokens: [2500, 7500, 20000]
