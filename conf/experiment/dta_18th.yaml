# @package _global_
# The thesis on the DTA from 1700 to 1729; needs its archive
defaults:
  - override /dataset: dta_18th
  - override /combiners: thesis
  - override /protocol: in_sample

no_answer_votes: true
tag_map: de-tiger
