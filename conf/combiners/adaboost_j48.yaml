# AdaBoostM1 on J48, with the same tags as Weka's
adaboost_j48:
  _target_: efbench.combiners.weka.AdaBoostJ48
  rounds: 10
