# NLTK's CRF: the reference for crf; very slow on large tagsets
nltk_crf:
  _target_: efbench.taggers.nltk_taggers.NltkCrf
