# Votes weighted by each tagger's accuracy
weighted_vote:
  _target_: efbench.combiners.weighted_vote.WeightedVote
