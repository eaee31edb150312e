# @package _global_
# best on the 18 languages of the MasakhaPOS paper; also try taggers=neural
# How close to large pretrained models does a corpus alone get?
defaults:
  - override /dataset: masakhapos
  - override /taggers: best
  - override /protocol: out_of_document
  - override /combiners: [sum_rule, boosted_forest]

dataset:
  language: swa
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      dataset.language: bam,bbj,ewe,fon,hau,ibo,kin,lug,mos,nya,pcm,sna,swa,twi,wol,xho,yor,zul
