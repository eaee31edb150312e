# NLTK's HMM: the slow reference for hmm
nltk_hmm:
  _target_: efbench.taggers.nltk_taggers.NltkHmm
