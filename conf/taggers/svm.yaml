# After SVMTool's model 4, which is robust to unknown words in the context
svm:
  _target_: efbench.taggers.svm.Svm
  model: 4
  epochs: 8
  rate: 0.02
