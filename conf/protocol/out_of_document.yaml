# As out_of_fold, but a fold has whole documents or long runs of sentences, as in `efbench train`
_target_: efbench.experiment.protocols.OutOfDocument
folds: 5
