# Naive Bayes with 10-estimates
bayes10:
  _target_: efbench.combiners.sogaard.bayes.Bayes
  k: 10
