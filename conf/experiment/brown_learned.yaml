# @package _global_
# The thesis's experiment on Brown's category `learned`
defaults:
  - override /dataset: brown_learned
  - override /combiners: thesis
  - override /protocol: in_sample

no_answer_votes: true
