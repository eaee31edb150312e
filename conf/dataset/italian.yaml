# Five Italian treebanks, pooled without duplicates
_target_: efbench.datasets.treebanks.Italian
column: xpos
