# @package _global_
# Søgaard 3.3: svm in maxent's place, and the footnote on diversity
# Does stacking still help with a better input tagger?
defaults:
  - override /dataset: italian
  - override /taggers: [svm, svm0, brill, foreign]
  - override /protocol: held_out
  - override /combiners: []

split:
  repeats_together: false

taggers:
  brill:
    guess_unknown: true

combiners:
  tree:
    _target_: &tree efbench.combiners.sogaard.tree.Tree
    features: &all [italian_fields, suffix, italian_clusters]
    inputs: [svm, brill, foreign]
  knn:
    _target_: &knn efbench.combiners.sogaard.knn.Knn
    features: *all
    inputs: [svm, brill, foreign]
  bayes_knn:
    _target_: &mixture efbench.combiners.sogaard.mixture.Mixture
    members: &two [{_target_: &bayes efbench.combiners.sogaard.bayes.Bayes}, {_target_: *knn}]
    features: *all
    inputs: [svm, brill, foreign]
  bayes_knn_tree:
    _target_: *mixture
    members: &three [{_target_: *bayes}, {_target_: *knn}, {_target_: *tree}]
    features: *all
    inputs: [svm, brill, foreign]

  # svm0 in place of brill
  tree_two_svms: {_target_: *tree, features: *all, inputs: [svm, svm0, foreign]}
  knn_two_svms: {_target_: *knn, features: *all, inputs: [svm, svm0, foreign]}
  bayes_knn_two_svms: {_target_: *mixture, members: *two, features: *all, inputs: [svm, svm0, foreign]}
  bayes_knn_tree_two_svms: {_target_: *mixture, members: *three, features: *all, inputs: [svm, svm0, foreign]}
