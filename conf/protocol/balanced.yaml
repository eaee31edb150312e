# held_out with half of the training part for the combiners
_target_: efbench.experiment.protocols.HeldOut
share: 0.5
