# @package _global_
# Søgaard's main table: three input taggers under his end classifiers
defaults:
  - override /dataset: italian
  - override /taggers: sogaard
  - override /protocol: held_out
  - override /combiners: sogaard
