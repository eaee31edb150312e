# A greedy averaged perceptron with NLTK's features
perceptron:
  _target_: efbench.taggers.perceptron.Perceptron
  epochs: 5
  settled_count: 20
  settled_share: 0.97
