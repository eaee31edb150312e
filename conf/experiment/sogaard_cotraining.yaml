# @package _global_
# Søgaard 3.4: n-ary co-training on raw text
# Does co-training on raw text help?
defaults:
  - override /dataset: italian
  - override /taggers: svm
  - override /protocol: held_out
  - override /combiners: cotraining

split:
  repeats_together: false
