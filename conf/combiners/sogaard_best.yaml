# The stack that cross-validates best on the development part
sogaard_best:
  _target_: efbench.combiners.sogaard.selection.Selected
  folds: 3
  candidates:
    knn: {_target_: &knn efbench.combiners.sogaard.knn.Knn}
    knn_suffix: {_target_: *knn, features: [suffix]}
    all_three: &all_three
      _target_: efbench.combiners.sogaard.mixture.Mixture
      members:
        - _target_: efbench.combiners.sogaard.bayes.Bayes
        - _target_: *knn
        - _target_: efbench.combiners.sogaard.tree.Tree
      features: [word, suffix]
    all_three_redecoded: {_target_: efbench.combiners.sogaard.redecoding.Redecoded, combiner: *all_three, strength: 0.5}
    ensemble_forest: {_target_: efbench.combiners.ensemble_forest.EnsembleForest, features: [suffix]}
    boosted_forest: {_target_: efbench.combiners.boosted_forest.BoostedForest, features: [suffix]}
