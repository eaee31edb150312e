# knn that also sees its own first round
knn_round1:
  _target_: efbench.combiners.sogaard.iterated.Iterated
  combiner:
    _target_: efbench.combiners.sogaard.knn.Knn
  last_round: 1
