# Votes weighted by each tagger's precision on its tag
precision_vote:
  _target_: efbench.combiners.weighted_vote.WeightedVote
  weights: precision
