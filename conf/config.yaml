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
  repeats_together: true # Keep equal sentences on one side of the split, and in one fold.
  folds: null            # Cross-validate in so many folds.
  development: false     # Set the test part aside, and score on a development part.
test_on: {}              # Further test parts: 'test_on=[DATASET,...]' or 'test_on.category=[news,fiction]'.
study: {}                # Another kind of experiment than taggers under combiners.
knowledge:               # Each source is a path, or a dataset: +dataset@knowledge.also=brown.
  lexicon: null
  raw: null
  also: null             # A related corpus
  dropped: 0.0           # Damage to the lexicon: the share of its lines that are dropped,
  wrong: 0.0             # and of the others that get a wrong tag.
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
  run:
    dir: .
  sweep:
    dir: .
    subdir: .
