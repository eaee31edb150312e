# Søgaard's k nearest neighbours, with k chosen on its training data
knn:
  _target_: efbench.combiners.sogaard.knn.Knn
  k: null
