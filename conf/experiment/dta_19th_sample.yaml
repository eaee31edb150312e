# @package _global_
# The thesis on small excerpts of the DTA from 1800 to 1829
# Does the main result hold on a little German of the 19th century?
defaults:
  - override /dataset: dta_19th_sample
  - override /combiners: thesis
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true
tag_map: de-tiger
