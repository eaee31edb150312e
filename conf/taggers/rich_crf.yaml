# A pruned CRF with rich features
rich_crf:
  _target_: efbench.taggers.linear.RichCrf
  epochs: 6
  rate: 0.07
