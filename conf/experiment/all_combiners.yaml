# @package _global_
# Every combiner, on the thesis's taggers and the strong ones, in sample and out of fold
# Which taggers, protocol and combiner are best together?
defaults:
  - override /dataset: brown_learned
  - override /combiners: all

split:
  repeats_together: false  # The split of the thesis's experiments.

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      taggers: thesis,strong
      protocol: in_sample,out_of_fold
