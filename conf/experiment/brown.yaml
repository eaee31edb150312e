# @package _global_
# The thesis's main experiment, on all of Brown
# Does EnsembleForest beat its taggers and the other combiners on Brown?
defaults:
  - override /dataset: brown
  - override /combiners: thesis
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true
tag_map: en-brown
