# Weka's HoeffdingTree
hoeffding:
  _target_: efbench.combiners.weka.Hoeffding
