# AdaBoost on brill
boosted_brill:
  _target_: efbench.taggers.resampled.Boosted
  tagger:
    _target_: efbench.taggers.brill.Brill
  rounds: 10
