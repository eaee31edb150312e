# The most confident pair of taggers decides
tagpair_similar:
  _target_: efbench.combiners.tagpair_similar.TagPairSimilar
