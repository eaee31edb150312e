# Søgaard's three: maxent, brill with a guesser, and a foreign tagger
defaults:
  - maxent
  - brill
  - foreign
  - _self_

brill:
  guess_unknown: true
