# EnsembleForest that also sees the tags up to 3 words away
ensemble_forest_pf3:
  _target_: efbench.combiners.ensemble_forest.EnsembleForest
  positions: 3
