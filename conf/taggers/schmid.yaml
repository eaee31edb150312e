# Our implementation of TreeTagger's algorithm
schmid:
  _target_: efbench.taggers.schmid.Schmid
  context_gain: 20.0
  context_smoothing: 4.0
  class_weight: 0.5
  suffix_length: 5
  suffix_gain: 1.2
  suffix_smoothing: 2.0
