# The same, with each tagger's missed recall going to its rivals
precision_recall_vote:
  _target_: efbench.combiners.weighted_vote.WeightedVote
  weights: precision_recall
