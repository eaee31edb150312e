# The product of the taggers' scores
product_rule:
  _target_: efbench.combiners.score_rules.ScoreRule
  rule: product
