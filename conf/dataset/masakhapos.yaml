# News in one of 20 African languages: dataset.language=swa
_target_: efbench.datasets.masakhapos.MasakhaPos
language: ???
