# Small excerpts of the DTA from 1800 to 1829
_target_: efbench.datasets.dta.DtaSample
first_year: 1800
last_year: 1829
