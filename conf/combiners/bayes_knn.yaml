# bayes10 and knn, weighted by accuracy
bayes_knn:
  _target_: efbench.combiners.sogaard.mixture.Mixture
  members:
  - _target_: efbench.combiners.sogaard.bayes.Bayes
    k: 10
  - _target_: efbench.combiners.sogaard.knn.Knn
