# @package _global_
# Simulated correction: from a model of Zulu to one of Xhosa
# What do 1,000 and 5,000 corrected words buy, if there is a corpus of a related language?
# Compare: with related against related alone
defaults:
  - /dataset@knowledge.also: masakhapos
  - override /dataset: masakhapos
  - override /taggers: lean_perceptron
  - override /combiners: []

dataset:
  language: xho
knowledge:
  also:
    language: zul
study:
  _target_: efbench.experiment.from_related.FromRelatedCorpus
  tokens: [1000, 5000]

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: range(3)
