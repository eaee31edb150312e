# tree that also sees its own first round
tree_round1:
  _target_: efbench.combiners.sogaard.iterated.Iterated
  combiner:
    _target_: efbench.combiners.sogaard.tree.Tree
  last_round: 1
