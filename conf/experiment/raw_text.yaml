# @package _global_
# The best pipeline on nine treebanks: from running text to words, tags, features and lemmas
# How much of a treebank's annotation does the best pipeline recover from running text?
defaults:
  - override /dataset: ud
  - override /taggers: best
  - override /combiners: boosted_forest
study:
  _target_: efbench.experiment.raw_text.RawText
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.treebank: Tamil-TTB,Vietnamese-VTB,Uyghur-UDT,Welsh-CCG,Coptic-Scriptorium,Thai-TUD,Italian-ParTUT,Gothic-PROIEL,English-EWT
