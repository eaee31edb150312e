# @package _global_
# The thesis's other methods and future work, in sample and out of fold
# Do the variants that the thesis proposes improve EnsembleForest?
# Compare: * protocol=in_sample against ensemble_forest protocol=in_sample
defaults:
  - override /dataset: brown_learned
  - override /taggers: [thesis, bagged_perceptron, boosted_unigram, boosted_brill, boosted_hmm,
                        boosted_perceptron, boosted_schmid]
  - override /combiners: []
  - override /protocol: in_sample

split:
  repeats_together: false

combiners:
  majvote: {_target_: efbench.combiners.majvote.MajVote, inputs: &five [unigram, brill, hmm, perceptron, schmid]}
  weighted_vote: {_target_: efbench.combiners.weighted_vote.WeightedVote, inputs: *five}
  sum_rule: {_target_: &rule efbench.combiners.score_rules.ScoreRule, rule: sum, inputs: *five}
  product_rule: {_target_: *rule, rule: product, inputs: *five}
  max_rule: {_target_: *rule, rule: max, inputs: *five}
  ensemble_forest: {_target_: &forest efbench.combiners.ensemble_forest.EnsembleForest, inputs: *five}
  forest_improved_error: {_target_: *forest, error: avg_error_improved, inputs: *five}
  forest_informed_changer: {_target_: *forest, changer_sees_trust: true, inputs: *five}
  # Section 4.5
  forest_on_hmm: {_target_: *forest, positions: 3, inputs: [hmm]}
  forest_on_schmid: {_target_: *forest, positions: 3, inputs: [schmid]}
  # The three set-ups of section 4.6
  forest_on_boosted:
    _target_: *forest
    inputs: [boosted_unigram, boosted_brill, boosted_hmm, boosted_perceptron, boosted_schmid]
  forest_on_rounds:
    _target_: efbench.combiners.boosting.OverRounds
    combiner: {_target_: *forest}
    inputs: [boosted_perceptron]
  adaboost_forest:
    _target_: efbench.combiners.boosting.AdaBoost
    combiner: {_target_: *forest}
    inputs: *five

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      protocol: in_sample,out_of_fold
