# The Vietnamese treebank VTB, with its own test part
_target_: efbench.datasets.treebanks.Vietnamese
column: upos
