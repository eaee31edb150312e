# @package _global_
# The members of best on the 18 languages of the MasakhaPOS paper; the sum rule needs no folds
# How close to large pretrained models does a corpus alone get?
defaults:
  - override /dataset: masakhapos
  - override /taggers: best
  - override /combiners: [sum_rule]
  - override /protocol: in_sample

dataset:
  language: swa
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.language: bam,bbj,ewe,fon,hau,ibo,kin,lug,mos,nya,pcm,sna,swa,twi,wol,xho,yor,zul
