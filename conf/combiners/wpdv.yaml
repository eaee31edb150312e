# Weighted probability distribution voting
wpdv:
  _target_: efbench.combiners.wpdv.Wpdv
  min_count: 5
