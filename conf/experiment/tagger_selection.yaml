# @package _global_
# Thesis Table 6.1: all 63 subsets of six taggers
# Which taggers are worth combining?
defaults:
  - override /dataset: brown_learned
  - override /taggers: thesis_six
  - override /combiners: [majvote, ensemble_forest]
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true
every_subset: true
