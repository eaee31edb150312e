# EnsembleForest's successor: boosted trees validate each candidate tag
boosted_forest:
  _target_: efbench.combiners.boosted_forest.BoostedForest
  trees: 120
  rate: 0.1
  evidence:
  - scores
  - lexicon
  - context
