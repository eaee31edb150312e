# @package _global_
# The thesis's taggers and combiners on the bundled sample; needs no data
defaults:
  - override /dataset: sample
  - override /combiners: thesis
