# The real TreeTagger with your parameter file; only a feature
pretrained_treetagger:
  _target_: efbench.taggers.treetagger.PretrainedTreeTagger
  parameter_file: ???
  home: null
  time_limit: 1800.0
