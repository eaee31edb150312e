# The highest of the taggers' scores
max_rule:
  _target_: efbench.combiners.score_rules.ScoreRule
  rule: max
