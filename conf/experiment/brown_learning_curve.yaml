# @package _global_
# Thesis Table A.3 and Figure 6.1: seven sizes of Brown, seven seeds
# How much data does each system need?
defaults:
  - override /dataset: brown
  - override /combiners: [majvote, tagpair_similar, j48, adaboost_j48, hoeffding, ensemble_forest]
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      split.sentences: 500,1000,2000,5000,7733,20000,57340
      seed: range(7)
