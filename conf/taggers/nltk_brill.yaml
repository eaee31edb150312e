# NLTK's Brill tagger: the slow reference for brill
nltk_brill:
  _target_: efbench.taggers.nltk_taggers.NltkBrill
  max_rules: 2000
  min_score: 2
  min_accuracy: 0.99
