# The thesis's five, with NLTK's taggers in place of ours
defaults:
  - unigram
  - nltk_brill
  - nltk_hmm
  - nltk_perceptron
  - schmid
