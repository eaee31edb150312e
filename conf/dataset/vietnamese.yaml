# The Vietnamese treebank VTB, with its own test part
_target_: efbench.corpus.datasets.treebanks.Vietnamese
column: upos
