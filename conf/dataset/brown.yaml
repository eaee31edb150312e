# The Brown corpus, or one category of it
_target_: efbench.datasets.brown.Brown
category: null
