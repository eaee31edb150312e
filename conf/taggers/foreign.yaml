# schmid, trained on a slice of its own with coarse tags; only a feature
foreign:
  _target_: efbench.taggers.foreign.Foreign
  tagger:
    _target_: efbench.taggers.schmid.Schmid
  share: 0.05
  tag_map: null
