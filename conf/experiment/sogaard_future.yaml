# @package _global_
# Søgaard 3.5: his future work, under three ways of sharing the training data
# Do Søgaard's proposals for future work help?
# Compare: * protocol=held_out against plain protocol=held_out
defaults:
  - override /dataset: italian
  - override /taggers: sogaard
  - override /protocol: held_out
  - override /combiners: []

split:
  repeats_together: false

combiners:
  plain: &plain
    _target_: efbench.combiners.sogaard.mixture.Mixture
    members:
      - _target_: &bayes efbench.combiners.sogaard.bayes.Bayes
      - _target_: efbench.combiners.sogaard.knn.Knn
    features: [suffix]
  # He would drop both MaxEnt and Brill for unknown words; our maxent is the best there, so it stays.
  unknown_without_brill:
    _target_: &by_knowledge efbench.combiners.sogaard.unknown_words.ByKnowledge
    known: *plain
    unknown: {_target_: *bayes, features: [suffix], inputs: [maxent, foreign]}
  unknown_apart:
    _target_: *by_knowledge
    known: *plain
    unknown: {_target_: *bayes, features: [suffix]}
  redecoded: {_target_: efbench.combiners.sogaard.redecoding.Redecoded, combiner: *plain, strength: 0.5}
  reranked_tau50: {_target_: &reranked efbench.combiners.sogaard.reranking.Reranked, combiner: *plain, strength: 0.5, tau: 0.5}
  reranked_tau20: {_target_: *reranked, combiner: *plain, strength: 0.5, tau: 0.2}
  reranked_tau05: {_target_: *reranked, combiner: *plain, strength: 0.5, tau: 0.05}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      protocol: held_out,balanced,out_of_fold
