# @package _global_
# The thesis's experiment on Brown's category `learned`
# Does the main result hold on one genre, with a sixth of the data?
defaults:
  - override /dataset: brown_learned
  - override /combiners: thesis
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true
