# EnsembleForest that also sees the tags up to 2 words away
ensemble_forest_pf2:
  _target_: efbench.combiners.ensemble_forest.EnsembleForest
  positions: 2
