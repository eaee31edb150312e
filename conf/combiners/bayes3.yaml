# Naive Bayes with 3-estimates
bayes3:
  _target_: efbench.combiners.sogaard.bayes.Bayes
  k: 3
