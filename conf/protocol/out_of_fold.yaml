# Combiners learn from cross-validated output of the taggers
_target_: efbench.experiment.protocols.OutOfFold
folds: 5
