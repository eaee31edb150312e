# Estimates each tagger's confusions without gold tags
dawid_skene:
  _target_: efbench.combiners.dawid_skene.DawidSkene
  iterations: 20
  smoothing: 10.0
