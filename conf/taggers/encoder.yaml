# The BiLSTM over a frozen pretrained transformer; needs the extra `neural`
encoder:
  _target_: efbench.taggers.neural.encoder.Encoder
  model: FacebookAI/xlm-roberta-large
  layers: [12, 16, 20]
  epochs: null
