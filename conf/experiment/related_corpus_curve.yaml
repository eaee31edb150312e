# @package _global_
# A little German of the 18th century as gold, and that of the 19th as a related corpus
# Does learning from a related corpus beat adding it to the gold?
defaults:
  - /dataset@knowledge.also: dta_19th_sample
  - override /dataset: dta_18th_sample
  - override /taggers: [left_to_right, right_to_left, trigram]
  - override /combiners: boosted_forest

protocol:
  folds: 3

study:
  _target_: efbench.experiment.knowledge_curve.KnowledgeCurve
  tokens: [2000, 5000]
