# 322 model-labelled English sentences that ship with efbench
_target_: efbench.corpus.datasets.sample.Sample
column: xpos
