# @package _global_
# best beside its members and their plain mean, on eleven treebanks
# Is the ensemble ever behind its best member in other languages?
defaults:
  - override /dataset: ud
  - override /taggers: best
  - override /protocol: out_of_document
  - override /combiners: [sum_rule, boosted_forest]

dataset:
  treebank: Tamil-TTB
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.treebank: Tamil-TTB,Italian-ParlaMint,Uyghur-UDT,Italian-MarkIT,Vietnamese-VTB,Welsh-CCG,Gothic-PROIEL,Coptic-Scriptorium,Italian-ParTUT,Thai-TUD,English-EWT
