# Weka's C4.5 decision tree
j48:
  _target_: efbench.combiners.weka.J48
