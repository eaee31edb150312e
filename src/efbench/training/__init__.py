"""The steps of training, which `train` and `run` share: folds, sources, stacking, distilling and the record."""
