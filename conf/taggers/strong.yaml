# Two perceptrons, an LSTM and a trigram HMM, without an unknown-word model
defaults:
  - left_to_right
  - right_to_left
  - lstm
  - trigram
