# The Brown corpus, or one category of it
_target_: efbench.corpus.datasets.brown.Brown
category: null
