# @package _global_
# boosted_forest without each kind of evidence, and without each member
# Which evidence and which members does BoostedForest need?
# Compare: boosted_forest against votes_only
defaults:
  - override /dataset: brown_learned
  - override /taggers: strong
  - override /combiners: []

split:
  repeats_together: false  # The split of the thesis's experiments.

combiners:
  boosted_forest: {_target_: &forest efbench.combiners.boosted_forest.BoostedForest}
  without_scores: {_target_: *forest, evidence: [lexicon, context]}
  without_lexicon: {_target_: *forest, evidence: [scores, context]}
  without_context: {_target_: *forest, evidence: [scores, lexicon]}
  votes_only: {_target_: *forest, evidence: []}
  without_left_to_right: {_target_: *forest, inputs: [right_to_left, lstm, trigram]}
  without_right_to_left: {_target_: *forest, inputs: [left_to_right, lstm, trigram]}
  without_lstm: {_target_: *forest, inputs: [left_to_right, right_to_left, trigram]}
  without_trigram: {_target_: *forest, inputs: [left_to_right, right_to_left, lstm]}
