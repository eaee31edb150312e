# @package _global_
# The thesis on small excerpts of the DTA from 1800 to 1829
defaults:
  - override /dataset: dta_19th_sample
  - override /combiners: thesis
  - override /protocol: in_sample

no_answer_votes: true
tag_map: de-tiger
