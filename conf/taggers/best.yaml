# The members of `best`: a perceptron, two LSTMs and a trigram HMM, three of them with an unknown-word model
left_to_right:
  _target_: efbench.taggers.linear.RichPerceptron
  backwards: false
  epochs: 6
  margin: 40.0
  guessing: true
  agreement: true
  shortlist: 16
lstm:
  _target_: efbench.taggers.neural.lstm.Lstm
  epochs: null
  wide_from: 50000
  factored: true
  guessing: true
  shortlist: 24
# It is not told the tags that a word had, so that it errs in other places than the rest.
letter_lstm:
  _target_: efbench.taggers.neural.lstm.Lstm
  epochs: null
  effort: 0.8
  hidden: 64
  look_ahead: 0.0
  letters: true
  classes: false
  factored: true
  shortlist: 24
trigram:
  _target_: efbench.taggers.trigram.Trigram
  lexicalised: 100
  min_count: 20
  guessing: true
