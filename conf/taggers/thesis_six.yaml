# The thesis's five and its CRF
defaults:
  - unigram
  - brill
  - crf
  - hmm
  - perceptron
  - schmid
