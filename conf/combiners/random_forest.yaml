# Weka's RandomForest with 100 trees
random_forest:
  _target_: efbench.combiners.weka.RandomForest
  trees: 100
