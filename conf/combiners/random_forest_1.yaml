# Weka's RandomForest with one tree
random_forest_1:
  _target_: efbench.combiners.weka.RandomForest
  trees: 1
