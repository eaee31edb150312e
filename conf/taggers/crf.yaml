# A pruned linear-chain CRF with NLTK's features
crf:
  _target_: efbench.taggers.crf.Crf
  l2: 1.0
  max_iterations: 100
  frequent: 20
  open_tags: 20
