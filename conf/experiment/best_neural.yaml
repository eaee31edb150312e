# @package _global_
# best, with a pretrained transformer as one more member; needs the extra `neural`
# Does combining still help beside a pretrained transformer?
defaults:
  - override /dataset: ewt
  - override /taggers: [strong, encoder]
  - override /combiners: [majvote, sum_rule, boosted_forest]
