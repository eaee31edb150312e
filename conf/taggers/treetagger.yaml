# The real TreeTagger program, if you have installed it
treetagger:
  _target_: efbench.taggers.treetagger.TreeTagger
  home: null
  time_limit: 1800.0
