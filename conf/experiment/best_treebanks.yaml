# @package _global_
# best against the strong set, on eleven treebanks
# What do the unknown-word model and the second LSTM add in other languages?
# Compare: boosted_forest taggers=best against boosted_forest taggers=strong
defaults:
  - override /dataset: ud
  - override /taggers: best
  - override /protocol: out_of_document
  - override /combiners: [boosted_forest]

dataset:
  treebank: Tamil-TTB
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.treebank: Tamil-TTB,Italian-ParlaMint,Uyghur-UDT,Italian-MarkIT,Vietnamese-VTB,Welsh-CCG,Gothic-PROIEL,Coptic-Scriptorium,Italian-ParTUT,Thai-TUD,English-EWT
      taggers: strong,best
