# A vote and two learned combiners; needs no Java
defaults:
  - majvote
  - tagpair_similar
  - ensemble_forest
