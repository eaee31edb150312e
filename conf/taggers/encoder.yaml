# The BiLSTM over a frozen pretrained transformer; needs the extra `neural`
encoder:
  _target_: efbench.taggers.neural.encoder.Encoder
  model: FacebookAI/xlm-roberta-base
  layers: [6, 10]
  epochs: null
