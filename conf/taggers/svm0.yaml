# After SVMTool's model 0
svm0:
  _target_: efbench.taggers.svm.Svm
  model: 0
  epochs: 8
  rate: 0.02
