# Søgaard's end classifiers, and the best stack
defaults:
  - tree
  - tree_round1
  - knn
  - knn_round1
  - bayes3
  - bayes5
  - bayes10
  - bayes_tree
  - bayes_knn
  - bayes_knn_tree
  - sogaard_best
