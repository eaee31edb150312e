# Ten perceptrons on bootstrap samples, voting
bagged_perceptron:
  _target_: efbench.taggers.resampled.Bagged
  tagger:
    _target_: efbench.taggers.perceptron.Perceptron
  rounds: 10
