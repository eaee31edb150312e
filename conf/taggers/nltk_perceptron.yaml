# NLTK's perceptron: the slow reference for perceptron
nltk_perceptron:
  _target_: efbench.taggers.nltk_taggers.NltkPerceptron
  epochs: 5
