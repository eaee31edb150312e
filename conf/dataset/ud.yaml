# Any Universal Dependencies treebank: dataset.treebank=Gothic-PROIEL
_target_: efbench.datasets.treebanks.Ud
treebank: ???
column: upos
