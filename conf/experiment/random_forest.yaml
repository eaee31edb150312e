# @package _global_
# Thesis 5.3.5: RandomForest with 1 and 100 trees beside the other trees
# Is a random forest a better combiner than one tree?
# Compare: random_forest against j48
defaults:
  - override /dataset: brown_learned
  - override /combiners: [j48, hoeffding, random_forest_1, random_forest, ensemble_forest]
  - override /protocol: in_sample

split:
  repeats_together: false
