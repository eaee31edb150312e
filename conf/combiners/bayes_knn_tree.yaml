# bayes10, knn and tree, weighted by accuracy
bayes_knn_tree:
  _target_: efbench.combiners.sogaard.mixture.Mixture
  members:
  - _target_: efbench.combiners.sogaard.bayes.Bayes
    k: 10
  - _target_: efbench.combiners.sogaard.knn.Knn
  - _target_: efbench.combiners.sogaard.tree.Tree
