# A tree per tagger and tag decides whom to trust
ensemble_forest:
  _target_: efbench.combiners.ensemble_forest.EnsembleForest
  min_node_size: 10
  max_depth: null
  error: avg_error
  error_share: 0.1
  positions: 0
  changer_sees_trust: false
