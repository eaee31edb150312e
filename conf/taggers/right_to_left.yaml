# The same, reading backwards
right_to_left:
  _target_: efbench.taggers.linear.RichPerceptron
  backwards: true
  epochs: 6
  margin: 40.0
