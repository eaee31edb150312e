# EnsembleForest that also sees the tags up to 1 word away
ensemble_forest_pf1:
  _target_: efbench.combiners.ensemble_forest.EnsembleForest
  positions: 1
