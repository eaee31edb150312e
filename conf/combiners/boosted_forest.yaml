# EnsembleForest's successor: boosted trees validate each candidate tag
boosted_forest:
  _target_: efbench.combiners.boosted_forest.BoostedForest
  trees: 200
  rate: 0.06
  evidence:
  - scores
  - lexicon
  - context
