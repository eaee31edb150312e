# AdaBoost on perceptron
boosted_perceptron:
  _target_: efbench.taggers.resampled.Boosted
  tagger:
    _target_: efbench.taggers.perceptron.Perceptron
  rounds: 10
