# @package _global_
# The most accurate tagger that a laptop trains; for any dataset
# How accurate is the best ensemble that a laptop trains?
defaults:
  - override /dataset: brown
  - override /taggers: best
  - override /combiners: [majvote, sum_rule, boosted_forest]
