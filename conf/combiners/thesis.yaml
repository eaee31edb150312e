# The nine of the thesis's Table 6.5
defaults:
  - majvote
  - tagpair_similar
  - j48
  - adaboost_j48
  - hoeffding
  - ensemble_forest
  - ensemble_forest_pf1
  - ensemble_forest_pf2
  - ensemble_forest_pf3
