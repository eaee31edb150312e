# @package _global_
# best, with a pretrained transformer as one more member; needs the extra `neural`
# What does a pretrained transformer add?
defaults:
  - override /dataset: ewt
  - override /taggers: [strong, encoder]
  - override /combiners: [majvote, sum_rule, boosted_forest]
