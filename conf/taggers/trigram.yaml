# A trigram HMM with a suffix model and states for frequent words
trigram:
  _target_: efbench.taggers.trigram.Trigram
  lexicalised: 60
