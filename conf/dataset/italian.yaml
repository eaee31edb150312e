# Five Italian treebanks, pooled without duplicates
_target_: efbench.corpus.datasets.treebanks.Italian
column: xpos
