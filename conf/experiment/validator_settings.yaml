# @package _global_
# Thesis 5.3.2: settings of the base validators
# How much do the validators' settings matter?
# Compare: * against stumps_min1_error
defaults:
  - override /dataset: brown_learned
  - override /combiners: validator_grid
  - override /protocol: in_sample

split:
  repeats_together: false
