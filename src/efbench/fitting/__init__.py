"""What `train` and `run` share: plans of folds, tasks, the processes that run them, and their cache."""
