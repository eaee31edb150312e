# Naive Bayes with 5-estimates
bayes5:
  _target_: efbench.combiners.sogaard.bayes.Bayes
  k: 5
