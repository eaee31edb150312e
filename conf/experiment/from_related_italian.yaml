# @package _global_
# Simulated correction: from the model of Italian-ParTUT to one of Italian-MarkIT
# What do 1,000 and 5,000 corrected words buy, if there is a treebank of the same language?
# Compare: with related against related alone
defaults:
  - /dataset@knowledge.also: ud
  - override /dataset: ud
  - override /taggers: lean_perceptron
  - override /combiners: []

dataset:
  treebank: Italian-MarkIT
knowledge:
  also:
    treebank: Italian-ParTUT
study:
  _target_: efbench.experiment.from_related.FromRelatedCorpus
  tokens: [1000, 5000]

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: range(3)
