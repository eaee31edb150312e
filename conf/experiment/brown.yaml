# @package _global_
# The thesis's main experiment, on all of Brown
defaults:
  - override /dataset: brown
  - override /combiners: thesis
  - override /protocol: in_sample

no_answer_votes: true
tag_map: en-brown
