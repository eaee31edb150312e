# A perceptron with rich features
left_to_right:
  _target_: efbench.taggers.linear.RichPerceptron
  backwards: false
  epochs: 6
  margin: 40.0
