# @package _global_
# Søgaard's main table: three input taggers under his end classifiers
# Does stacking beat the best input tagger on Italian?
defaults:
  - override /dataset: italian
  - override /taggers: sogaard
  - override /protocol: held_out
  - override /combiners: sogaard

split:
  repeats_together: false
