# Brown's category `learned`
_target_: efbench.datasets.brown.Brown
category: learned
