# The thesis's five, with schmid for TreeTagger
defaults:
  - unigram
  - brill
  - hmm
  - perceptron
  - schmid
