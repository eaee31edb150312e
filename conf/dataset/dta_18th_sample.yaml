# Small excerpts of the DTA from 1700 to 1729
_target_: efbench.datasets.dta.DtaSample
first_year: 1700
last_year: 1729
