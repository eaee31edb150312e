# left_to_right with fewer features: the preset `fast`
lean_perceptron:
  _target_: efbench.taggers.linear.RichPerceptron
  lean: true
  margin: 30.0
  epochs: 8
  shortlist: 16
