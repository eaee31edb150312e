# @package _global_
# Søgaard 3.2: suffixes, clusters and semantic fields
# Which extra features help an end classifier?
# Compare: knn_clusters against knn
defaults:
  - override /dataset: italian
  - override /taggers: sogaard
  - override /protocol: held_out
  - override /combiners: []

split:
  repeats_together: false

combiners:
  tree_suffix:
    _target_: &tree efbench.combiners.sogaard.tree.Tree
    features: [suffix]
  knn_suffix:
    _target_: &knn efbench.combiners.sogaard.knn.Knn
    features: [suffix]
  bayes_knn_suffix:
    _target_: &mixture efbench.combiners.sogaard.mixture.Mixture
    members: &two [{_target_: &bayes efbench.combiners.sogaard.bayes.Bayes}, {_target_: *knn}]
    features: [suffix]
  bayes_knn_tree_suffix:
    _target_: *mixture
    members: &three [{_target_: *bayes}, {_target_: *knn}, {_target_: *tree}]
    features: [suffix]

  tree_clusters: {_target_: *tree, features: [italian_clusters]}
  knn_clusters: {_target_: *knn, features: [italian_clusters]}
  bayes_knn_clusters: {_target_: *mixture, members: *two, features: [italian_clusters]}
  bayes_knn_tree_clusters: {_target_: *mixture, members: *three, features: [italian_clusters]}

  tree_suffix_clusters: {_target_: *tree, features: [suffix, italian_clusters]}
  knn_suffix_clusters: {_target_: *knn, features: [suffix, italian_clusters]}
  bayes_knn_suffix_clusters: {_target_: *mixture, members: *two, features: [suffix, italian_clusters]}
  bayes_knn_tree_suffix_clusters: {_target_: *mixture, members: *three, features: [suffix, italian_clusters]}

  tree_fields: {_target_: *tree, features: [italian_fields]}
  knn_fields: {_target_: *knn, features: [italian_fields]}
  bayes_knn_fields: {_target_: *mixture, members: *two, features: [italian_fields]}
  bayes_knn_tree_fields: {_target_: *mixture, members: *three, features: [italian_fields]}

  tree_fields_suffix: {_target_: *tree, features: [italian_fields, suffix]}
  knn_fields_suffix: {_target_: *knn, features: [italian_fields, suffix]}
  bayes_knn_fields_suffix: {_target_: *mixture, members: *two, features: [italian_fields, suffix]}
  bayes_knn_tree_fields_suffix: {_target_: *mixture, members: *three, features: [italian_fields, suffix]}

  # Beyond the paper's grid
  knn: {_target_: *knn}
  knn_word: {_target_: *knn, features: [word]}
  knn_neighbours: {_target_: *knn, features: [neighbours]}
  ensemble_forest: {_target_: &forest efbench.combiners.ensemble_forest.EnsembleForest}
  ensemble_forest_features: {_target_: *forest, features: [word, suffix, italian_clusters, italian_fields]}
