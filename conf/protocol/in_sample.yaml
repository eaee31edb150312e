# Combiners learn from the taggers' output on their own training data, as in the thesis
_target_: efbench.experiment.protocols.InSample
