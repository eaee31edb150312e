# @package _global_
# The members of best against the strong set, on ten treebanks; the sum rule needs no folds
# What do the speller and the second LSTM add in other languages?
defaults:
  - override /dataset: ud
  - override /taggers: best
  - override /combiners: [sum_rule]
  - override /protocol: in_sample

dataset:
  treebank: Tamil-TTB
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.treebank: Tamil-TTB,Italian-ParlaMint,Uyghur-UDT,Italian-MarkIT,Vietnamese-VTB,Welsh-CCG,Gothic-PROIEL,Coptic-Scriptorium,Italian-ParTUT,Thai-TUD
      taggers: strong,best
