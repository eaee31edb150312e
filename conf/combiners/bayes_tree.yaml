# bayes10 and tree, weighted by accuracy
bayes_tree:
  _target_: efbench.combiners.sogaard.mixture.Mixture
  members:
  - _target_: efbench.combiners.sogaard.bayes.Bayes
    k: 10
  - _target_: efbench.combiners.sogaard.tree.Tree
