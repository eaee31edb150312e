# AdaBoost on hmm
boosted_hmm:
  _target_: efbench.taggers.resampled.Boosted
  tagger:
    _target_: efbench.taggers.hmm.Hmm
  rounds: 10
