# van Halteren's pairwise voting
tagpair:
  _target_: efbench.combiners.tagpair.TagPair
