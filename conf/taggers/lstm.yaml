# A small BiLSTM in numpy
lstm:
  _target_: efbench.taggers.neural.lstm.Lstm
  epochs: null
