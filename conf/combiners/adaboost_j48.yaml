# Weka's AdaBoostM1 on J48
adaboost_j48:
  _target_: efbench.combiners.weka.AdaBoostJ48
  rounds: 10
