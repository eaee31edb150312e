# @package _global_
# The thesis on small excerpts of the DTA from 1700 to 1729
defaults:
  - override /dataset: dta_18th_sample
  - override /combiners: thesis
  - override /protocol: in_sample

no_answer_votes: true
tag_map: de-tiger
