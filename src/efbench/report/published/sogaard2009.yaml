paper: Søgaard 2009
label: Paper
caveat: His EVALITA 2009 corpus is not public and ours is another, so compare gains and rankings, not absolute figures.
experiments:
  sogaard:
    tables:
      development:
        title: Input taggers and end classifiers on the development part
        part: train
        source: section 2
        note: The end classifiers were trained on this part.
        columns: [TA, UWTA]
        rows:
          maxent: [90.75, 76.0]
          brill: [89.44, 63.15]
          tree: [93.96, 89.32]
          tree_round1: [94.41, 90.36]
          knn: [94.7, 88.98]
          knn_round1: [94.78, 88.98]
      submitted:
        title: The submitted set-up on the test part
        part: test
        source: section 2, rows (c)
        note: 'Quoted, not regenerated: his official runs (o) had a bug and scored 91.60 / 86.03 (tree; ranks 10 and 6 of
          11) and 91.64 / 86.14 (kNN; 11 and 5). The corrected runs would have ranked 11 and 8, and 9 and 5.'
        columns: [TA, UWTA]
        rows:
          tree_round1: [91.54, 85.91]
          knn_round1: [93.27, 87.17]
          maxent: [89.21, 70.79]
          brill: [89.67, 66.09]
      classifiers:
        title: Other end classifiers
        part: test
        source: section 3.1
        columns: [TA, UWTA]
        rows:
          tree: [92.01, 86.6]
          knn: [93.19, 87.06]
          bayes5: [93.6, 87.4]
          bayes10: [93.64, 87.4]
          bayes_tree: [93.39, 88.09]
          bayes_knn: [93.72, 87.74]
          bayes_knn_tree: [93.47, 88.32]
      error_reduction:
        source: section 2, kNN(c) against the better input tagger
        columns: [Errors removed]
        rows:
          TA / knn_round1: [34.8]
          UWTA / knn_round1: [56.1]
  sogaard_features:
    tables:
      suffixes:
        title: With suffixes
        part: test
        source: section 3.2
        columns: [TA, UWTA]
        rows:
          tree_suffix: [92.01, 86.71]
          knn_suffix: [93.66, 88.77]
          bayes_knn_suffix: [93.88, 88.66]
          bayes_knn_tree_suffix: [93.49, 88.66]
      clusters:
        title: With clusters
        part: test
        source: section 3.2
        columns: [TA, UWTA]
        rows:
          tree_clusters: [91.83, 86.37]
          knn_clusters: [93.19, 87.4]
          bayes_knn_clusters: [93.58, 87.97]
          bayes_knn_tree_clusters: [93.23, 87.51]
      suffixes_clusters:
        title: With suffixes and clusters
        part: test
        source: section 3.2
        columns: [TA, UWTA]
        rows:
          tree_suffix_clusters: [91.83, 86.83]
          knn_suffix_clusters: [93.39, 88.43]
          bayes_knn_suffix_clusters: [93.76, 88.77]
          bayes_knn_tree_suffix_clusters: [93.45, 88.55]
      fields:
        title: With semantic fields
        part: test
        source: section 3.2
        columns: [TA, UWTA]
        rows:
          tree_fields: [92.05, 86.6]
          knn_fields: [93.41, 87.51]
          bayes_knn_fields: [93.66, 88.09]
          bayes_knn_tree_fields: [93.45, 87.86]
      fields_suffixes:
        title: With semantic fields and suffixes
        part: test
        source: section 3.2
        columns: [TA, UWTA]
        rows:
          tree_fields_suffix: [92.01, 86.71]
          knn_fields_suffix: [93.62, 89.32]
          bayes_knn_fields_suffix: [93.92, 88.89]
          bayes_knn_tree_fields_suffix: [93.58, 88.32]
  sogaard_svm:
    tables:
      better_input:
        title: With the SVM as an input, and all features
        part: test
        source: section 3.3
        columns: [TA, UWTA]
        rows:
          svm: [92.09, 72.74]
          tree: [93.07, 84.54]
          knn: [94.04, 89.35]
          bayes_knn: [94.0, 88.43]
          bayes_knn_tree: [94.0, 87.63]
      svm_development:
        title: The SVM on the development part
        part: train
        source: section 3.3
        columns: [TA, UWTA]
        rows:
          svm: [92.3, 72.79]
      error_reduction:
        source: section 3.3, kNN against SVMTool
        columns: [Errors removed]
        rows:
          TA / knn: [24.7]
          UWTA / knn: [60.9]
  sogaard_cotraining:
    tables:
      cotraining:
        source: section 3.4
        columns: [First round, Labelled at first, Last round, Labelled at last]
        rows:
          bayes3: [93.23, 4867, 93.25, 6167]
          tree: [93.31, 4867, 93.27, 5567]
          knn: [92.62, 4867, 93.07, 9937]
          Average: [93.05, 4867, 93.2, 7224]
