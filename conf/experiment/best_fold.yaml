# @package _global_
# Thesis Table 6.2: ordinary training against the best of ten folds
# Does keeping the best of ten folds beat training on all the data?
# Compare: ensemble_forest protocol=best_fold against ensemble_forest protocol=in_sample
defaults:
  - override /dataset: brown_learned
  - override /taggers: thesis_six
  - override /combiners: [majvote, ensemble_forest]
  - override /protocol: in_sample

split:
  repeats_together: false

no_answer_votes: true

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      protocol: in_sample,best_fold
