# Your own files: dataset.train=PATH, and optionally dataset.test=PATH
_target_: efbench.datasets.file.Files
train: ???
test: null
dev: null
column: null
word_column: null
format: null
encoding: utf-8
alternatives: null
header: null
