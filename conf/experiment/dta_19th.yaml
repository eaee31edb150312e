# @package _global_
# The thesis on the DTA from 1800 to 1829; needs its archive
# Does the main result hold on German of the 19th century?
defaults:
  - override /dataset: dta_19th
  - override /combiners: thesis
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true
tag_map: de-tiger
