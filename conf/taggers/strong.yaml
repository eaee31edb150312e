# Two perceptrons, an LSTM and a trigram HMM, without a speller
defaults:
  - left_to_right
  - right_to_left
  - lstm
  - trigram
