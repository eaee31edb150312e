"""The end classifiers of Søgaard 2009, and the ways in which he builds on them."""
