# Three classifiers that label raw text for each other; by default Italian Wikinews
cotraining:
  _target_: efbench.combiners.sogaard.cotraining.CoTraining
  members:
    bayes3: {_target_: efbench.combiners.sogaard.bayes.Bayes, k: 3}
    tree: {_target_: efbench.combiners.sogaard.tree.Tree}
    knn: {_target_: efbench.combiners.sogaard.knn.Knn}
  features: [word]
  text: null
  tokens: 150000
  rounds: 5
  only_disputed: true
