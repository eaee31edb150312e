# The Italian treebank ParTUT, with its own test part
_target_: efbench.datasets.treebanks.Ud
treebank: Italian-ParTUT
column: upos
