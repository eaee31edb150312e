# @package _global_
# A little of Brown as gold, and the rest as raw text
# How much gold is raw text worth?
defaults:
  - override /dataset: brown
  - override /taggers: best
  - override /combiners: boosted_forest

split:
  test: 0.05

knowledge:
  raw: ${dataset}

study:
  _target_: efbench.experiment.knowledge_curve.KnowledgeCurve
  tokens: [2500, 7500, 20000]
