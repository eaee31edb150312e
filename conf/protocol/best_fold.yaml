# In sample, keeping each system's best of ten folds (thesis Table 6.2)
_target_: efbench.experiment.protocols.BestFold
folds: 10
