# left_to_right with half the features: the preset `fast`
lean_perceptron:
  _target_: efbench.taggers.linear.RichPerceptron
  lean: true
  margin: 20.0
