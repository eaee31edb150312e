# Each word's most frequent tag; no answer for unknown words
unigram:
  _target_: efbench.taggers.unigram.Unigram
