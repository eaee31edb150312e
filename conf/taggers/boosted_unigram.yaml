# AdaBoost on unigram
boosted_unigram:
  _target_: efbench.taggers.resampled.Boosted
  tagger:
    _target_: efbench.taggers.unigram.Unigram
  rounds: 10
