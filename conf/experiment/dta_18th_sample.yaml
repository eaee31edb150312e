# @package _global_
# The thesis on small excerpts of the DTA from 1700 to 1729
# Does the main result hold on a little German of the 18th century?
defaults:
  - override /dataset: dta_18th_sample
  - override /combiners: thesis
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true
tag_map: de-tiger
