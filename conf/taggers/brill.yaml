# Brill's transformation rules on top of unigram
brill:
  _target_: efbench.taggers.brill.Brill
  max_rules: 2000
  min_score: 2
  min_accuracy: 0.99
  guess_unknown: false
