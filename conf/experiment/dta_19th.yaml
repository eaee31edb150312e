# @package _global_
# The thesis on the DTA from 1800 to 1829; needs its archive
defaults:
  - override /dataset: dta_19th
  - override /combiners: thesis
  - override /protocol: in_sample

no_answer_votes: true
tag_map: de-tiger
