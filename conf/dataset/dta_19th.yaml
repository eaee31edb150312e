# The DTA from 1800 to 1829; needs its archive
_target_: efbench.datasets.dta.Dta
first_year: 1800
last_year: 1829
archive: null
sentences: 57339
skip_malformed: false
