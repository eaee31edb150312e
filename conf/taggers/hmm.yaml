# A bigram hidden Markov model
hmm:
  _target_: efbench.taggers.hmm.Hmm
  smoothing: 0.1
