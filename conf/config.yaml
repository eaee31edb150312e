defaults:
  - schema
  - _self_
  - dataset: sample
  - taggers: thesis
  - combiners: default
  - protocol: out_of_fold
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

split:
  test: 0.2
  sentences: null        # Keep the corpus's first n, then split.
  train_sentences: null  # Shrink only the training part.
  by_document: false     # Keep documents whole, in folds too.
seed: 0
tag_map: null            # Also score in a coarser tagset: a universal map such as en-brown, or a file.
every_subset: false      # Run each combiner on each subset of the taggers.
no_answer_votes: false   # Whether majvote counts "no answer" as a vote, as the thesis does.

results_dir: results
cache_dir: null          # The user's cache.
jobs: null               # One process per core; one in all under a parallel launcher.
weka_heap: null          # Such as 8g. By default up to half of the memory.

hydra:
  output_subdir: null
  job:
    chdir: false
  sweep:
    subdir: .
