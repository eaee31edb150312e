# The English Web Treebank, with its own test part
_target_: efbench.corpus.datasets.treebanks.Ewt
column: upos
