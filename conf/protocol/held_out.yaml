# Combiners learn from a development part, as in Søgaard's paper
_target_: efbench.experiment.protocols.HeldOut
share: null
