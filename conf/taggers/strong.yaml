# The members of `best`
defaults:
  - left_to_right
  - right_to_left
  - lstm
  - trigram
