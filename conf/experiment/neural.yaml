# @package _global_
# The preset neural, beside the members of best; needs the extra `neural`
# What does a pretrained encoder add on treebanks?
# Compare: boosted_forest against without_encoder
defaults:
  - override /dataset: ud
  - override /taggers: neural
  - override /protocol: out_of_document
  - override /combiners: [sum_rule, boosted_forest]

dataset:
  treebank: Tamil-TTB
combiners:
  without_encoder:
    _target_: efbench.combiners.boosted_forest.BoostedForest
    inputs: [left_to_right, lstm, letter_lstm, trigram]
