# The DTA from 1700 to 1729; needs its archive
_target_: efbench.datasets.dta.Dta
first_year: 1700
last_year: 1729
archive: null
sentences: 57339
skip_malformed: false
