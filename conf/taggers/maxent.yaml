# Ratnaparkhi's maximum-entropy tagger, with beam search
maxent:
  _target_: efbench.taggers.maxent.MaxEnt
  epochs: 10
  rate: 0.2
  frequent: 10
  beam: 5
