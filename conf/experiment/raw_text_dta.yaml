# @package _global_
# The best pipeline on the DTA samples, which do not record their spacing
# How much accuracy does running text cost when the corpus has only words and tags?
defaults:
  - override /dataset: dta_18th_sample
  - override /taggers: best
  - override /combiners: boosted_forest
study:
  _target_: efbench.experiment.raw_text.RawText
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset: dta_18th_sample,dta_19th_sample
