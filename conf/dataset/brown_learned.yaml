# Brown's category `learned`
_target_: efbench.corpus.datasets.brown.Brown
category: learned
