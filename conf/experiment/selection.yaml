# @package _global_
# Simulated annotation on four treebanks: `efbench select` against random choice
# How many annotated tokens does choosing the sentences save?
# Compare: select against random
defaults:
  - override /dataset: ud
  - override /taggers: lean_perceptron
  - override /combiners: []

dataset:
  treebank: English-EWT
study:
  _target_: efbench.experiment.annotation.AnnotationLoop
  step: 1000
  budget: 10000

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.treebank: English-EWT,Gothic-PROIEL,Italian-ParTUT,Thai-TUD
      seed: range(5)
