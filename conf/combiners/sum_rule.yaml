# The sum of the taggers' scores
sum_rule:
  _target_: efbench.combiners.score_rules.ScoreRule
  rule: sum
