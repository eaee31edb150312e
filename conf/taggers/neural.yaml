# The members of `neural`: those of `best`, and a quicker encoder; needs the extra `neural`
defaults:
  - best
  - _self_

encoder:
  _target_: efbench.taggers.neural.encoder.Encoder
  model: FacebookAI/xlm-roberta-base
  layers: null
  quantised: true
  guessing: true
  factored: true
  epochs: null
  effort: 0.6
  fewest_epochs: 10
  width: 96
  hidden: null
  wide_from: 50000
