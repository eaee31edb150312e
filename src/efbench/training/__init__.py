"""The steps of training that `train` and `run` share: folds, tasks, stacking and the record."""
