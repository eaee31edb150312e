# The English Web Treebank, with its own test part
_target_: efbench.datasets.treebanks.Ewt
column: upos
