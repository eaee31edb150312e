# AdaBoost on schmid
boosted_schmid:
  _target_: efbench.taggers.resampled.Boosted
  tagger:
    _target_: efbench.taggers.schmid.Schmid
  rounds: 10
