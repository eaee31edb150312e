# Søgaard's classification tree
tree:
  _target_: efbench.combiners.sogaard.tree.Tree
  min_leaf: 2
