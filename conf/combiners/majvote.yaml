# The tag with the most votes
majvote:
  _target_: efbench.combiners.majvote.MajVote
  no_answer_votes: ${no_answer_votes}
