# TreeTagger's figures stand under schmid.
paper: Steding 2017
label: Thesis
experiments:
  brown:
    # Figures 6.2 and 6.3 have no table. The columns are tenths of the sentences, from 0 for the shortest.
    figures:
      sentence_accuracy_by_length:
        source: Figure 6.2
        note: Its text gives only these two extremes, which we place where it describes them.
        columns: [1, 9]
        rows:
          ensemble_forest: [81, 28]
      token_error_by_length:
        source: Figure 6.3
        note: Its text gives only this rough level, for all but the shortest and the longest sentences.
        columns: [1, 2, 3, 4, 5, 6, 7, 8]
        rows:
          ensemble_forest: [3, 3, 3, 3, 3, 3, 3, 3]
    tables:
      accuracy:
        source: Table 6.5
        columns: [Accuracy]
        rows:
          unigram: [89.53]
          brill: [92.93]
          hmm: [92.95]
          perceptron: [95.01]
          schmid: [95.7]
          majvote: [94.74]
          tagpair_similar: [91.36]
          j48: [95.57]
          adaboost_j48: [95.57]
          hoeffding: [95.22]
          ensemble_forest: [96.35]
          ensemble_forest_pf1: [96.36]
          ensemble_forest_pf2: [96.35]
          ensemble_forest_pf3: [96.35]
      data:
        source: Table 5.1
        columns: [Sentences, Tokens]
        rows:
          Corpus: [57339, 1014312]
      baselines:
        source: Tables 6.3, 6.4 and 6.5
        columns: [Accuracy]
        rows:
          Worst tagger: [89.53]
          Random pick: [93.22]
          Best tagger: [95.7]
          Oracle: [98.24]
      agreement_test:
        source: Table 6.4
        columns: [Share, Cumulative]
        rows:
          All right: [85.53, 85.53]
          Majority right: [8.82, 94.36]
          Tied: [1.35, 95.7]
          Minority right: [2.54, 98.24]
          All wrong, differing: [0.7, 98.95]
          All wrong, alike: [1.05, 100.0]
      accuracy_by_pattern:
        source: Table 6.5
        columns: [All right, Majority right, Tied, Minority right, 'All wrong, differing', 'All wrong, alike', Overall]
        rows:
          unigram: [100.0, 42.73, 2.08, 7.92, 0.0, 0.0, 89.53]
          brill: [100.0, 78.72, 5.99, 14.39, 0.0, 0.0, 92.93]
          hmm: [100.0, 76.16, 13.12, 20.41, 0.0, 0.0, 92.95]
          perceptron: [100.0, 78.94, 91.62, 50.32, 0.0, 0.0, 95.01]
          schmid: [100.0, 89.17, 87.13, 44.46, 0.0, 0.0, 95.7]
          majvote: [100.0, 100.0, 28.53, 0.0, 0.0, 0.0, 94.74]
          tagpair_similar: [100.0, 47.71, 84.9, 18.29, 0.6, 0.0, 91.36]
          j48: [99.12, 92.04, 90.78, 56.58, 0.25, 0.0, 95.57]
          adaboost_j48: [99.12, 92.04, 90.78, 56.58, 0.25, 0.0, 95.57]
          hoeffding: [99.12, 89.22, 87.25, 54.77, 0.36, 0.0, 95.22]
          ensemble_forest: [100.0, 92.86, 92.89, 54.01, 0.08, 0.0, 96.35]
          ensemble_forest_pf1: [100.0, 92.84, 92.84, 54.39, 0.07, 0.0, 96.36]
          ensemble_forest_pf2: [100.0, 92.9, 92.88, 53.97, 0.08, 0.0, 96.35]
          ensemble_forest_pf3: [100.0, 92.8, 92.68, 54.49, 0.08, 0.0, 96.35]
      brill_corrections:
        source: Table 6.6
        note: It does not say which part it measured.
        columns: [Test]
        rows:
          brill: [93.65]
      overfitting:
        source: Table 6.7
        note: Its Train figures for the five taggers repeat those for the DTA of the 19th century, and MajVote's repeats Brill's.
        columns: [Train, Test]
        rows:
          unigram: [94.91, 89.53]
          brill: [97.45, 92.93]
          hmm: [96.4, 92.95]
          perceptron: [98.58, 95.01]
          schmid: [98.23, 95.7]
          majvote: [97.45, 94.74]
          tagpair_similar: [92.5, 91.36]
          j48: [98.02, 95.57]
          adaboost_j48: [98.02, 95.57]
          hoeffding: [97.62, 95.22]
          ensemble_forest: [98.79, 96.35]
          ensemble_forest_pf1: [99.24, 96.36]
          ensemble_forest_pf2: [99.23, 96.35]
          ensemble_forest_pf3: [99.23, 96.35]
      agreement_train:
        source: Table 6.8
        note: Its figures fit the DTA of the 19th century, not Brown.
        columns: [Share, Cumulative]
        rows:
          All right: [91.81, 91.81]
          Majority right: [6.61, 98.41]
          Tied: [0.12, 98.54]
          Minority right: [1.23, 99.77]
          All wrong, differing: [0.03, 99.8]
          All wrong, alike: [0.2, 100.0]
          Random pick: [97.11, null]
      chosen_tags:
        source: Table 6.9, from one run
        columns: [Precision, Recall, F1]
        rows:
          DT / unigram: [98.68, 79.35, 87.97]
          DT / brill: [98.6, 90.93, 94.61]
          DT / hmm: [96.63, 91.33, 93.9]
          DT / perceptron: [96.52, 96.31, 96.41]
          DT / schmid: [95.95, 92.78, 94.34]
          DT / ensemble_forest: [96.42, 96.36, 96.39]
          DOZ-HL / unigram: [null, 0.0, null]
          DOZ-HL / brill: [80.0, 80.0, 80.0]
          DOZ-HL / hmm: [100.0, 20.0, 33.33]
          DOZ-HL / perceptron: [80.0, 80.0, 80.0]
          DOZ-HL / schmid: [50.0, 60.0, 54.55]
          DOZ-HL / ensemble_forest: [66.67, 80.0, 72.73]
          VBG+TO / unigram: [100.0, 75.0, 85.71]
          VBG+TO / brill: [100.0, 75.0, 85.71]
          VBG+TO / hmm: [100.0, 25.0, 40.0]
          VBG+TO / perceptron: [100.0, 75.0, 85.71]
          VBG+TO / schmid: [100.0, 100.0, 100.0]
          VBG+TO / ensemble_forest: [100.0, 100.0, 100.0]
      mapped_tags:
        source: Table 6.10
        columns: [Rank]
        rows:
          X: [1]
          ADJ: [2]
          ADV: [3]
          PRT: [4]
          NUM: [5]
          NOUN: [6]
          VERB: [7]
          ADP: [8]
          PRON: [9]
          CONJ: [10]
          DET: [11]
          .: [12]
      mapping:
        source: Table 6.11, from one run
        columns: [Sentences, 'Sentences, mapped', Tokens, 'Tokens, mapped']
        rows:
          unigram: [20.99, 33.54, 89.57, 93.12]
          brill: [35.46, 47.0, 92.95, 95.29]
          hmm: [35.61, 47.56, 92.9, 95.5]
          perceptron: [43.51, 67.5, 94.89, 97.76]
          schmid: [53.59, 70.49, 95.67, 97.94]
          majvote: [45.23, 57.66, 94.69, 96.72]
          tagpair_similar: [26.52, 44.6, 91.35, 95.18]
          j48: [50.29, 63.88, 95.52, 97.5]
          adaboost_j48: [50.29, 63.88, 95.52, 97.5]
          hoeffding: [48.23, 62.43, 95.27, 97.37]
          ensemble_forest: [57.98, 74.04, 96.29, 98.3]
      trust_patterns:
        source: Table 6.12
        note: For the vote it gives the range 85.01 to 85.21.
        columns: [Share]
        rows:
          No tagger wrong: [85.53]
          c above w: [10.81]
          c equal to w: [0.03]
          c below w: [1.88]
          No tagger right: [1.76]
          Vote right, given right and wrong taggers: [85.11]
          Changer wins, given no tagger right: [0.07]
          Changer wins, given a tagger right: [2.8e-07]
      n_best:
        source: Table 6.13
        columns: [n = 1, n = 2, n = 3, n = 4, n = 5, n = 6]
        rows:
          ensemble_forest: [96.35, 98.64, 98.88, 98.93, 98.93, 98.93]
  dta_18th:
    tables: &dta_18th
      accuracy:
        source: Table A.1
        columns: [Accuracy]
        rows:
          unigram: [89.08]
          brill: [90.82]
          hmm: [92.66]
          perceptron: [94.67]
          schmid: [94.94]
          majvote: [93.66]
          tagpair_similar: [92.35]
          j48: [91.18]
          adaboost_j48: [91.18]
          hoeffding: [90.64]
          ensemble_forest: [95.52]
          ensemble_forest_pf1: [95.52]
          ensemble_forest_pf2: [95.51]
          ensemble_forest_pf3: [95.53]
      data:
        source: Table 5.1
        note: It took these from 72,360 sentences with 2,181,557 tokens.
        columns: [Sentences, Tokens]
        rows:
          Corpus: [57339, null]
      baselines:
        source: Tables 6.3, 6.4 and A.1
        columns: [Accuracy]
        rows:
          Worst tagger: [89.08]
          Random pick: [92.43]
          Best tagger: [94.94]
          Oracle: [98.0]
      agreement_test:
        source: Table 6.4
        columns: [Share, Cumulative]
        rows:
          All right: [85.51, 85.51]
          Majority right: [7.68, 93.19]
          Tied: [1.93, 95.12]
          Minority right: [2.88, 98.0]
          All wrong, differing: [1.09, 99.09]
          All wrong, alike: [0.91, 100.0]
      accuracy_by_pattern:
        source: Table A.1
        columns: [All right, Majority right, Tied, Minority right, 'All wrong, differing', 'All wrong, alike', Overall]
        rows:
          unigram: [100.0, 43.41, 2.08, 6.82, 0.0, 0.0, 89.08]
          brill: [100.0, 64.31, 3.73, 10.34, 0.0, 0.0, 90.82]
          hmm: [100.0, 78.26, 19.37, 26.72, 0.0, 0.0, 92.66]
          perceptron: [100.0, 79.07, 87.64, 48.53, 0.0, 0.0, 94.67]
          schmid: [100.0, 84.55, 87.16, 43.66, 0.0, 0.0, 94.94]
          majvote: [100.0, 100.0, 24.54, 0.0, 0.0, 0.0, 93.66]
          tagpair_similar: [100.0, 61.42, 85.41, 16.66, 0.06, 0.0, 92.35]
          j48: [94.99, 91.88, 87.0, 42.64, 0.06, 0.0, 91.18]
          adaboost_j48: [94.99, 91.88, 87.0, 42.64, 0.06, 0.0, 91.18]
          hoeffding: [94.99, 90.46, 73.1, 36.67, 0.88, 0.0, 90.64]
          ensemble_forest: [100.0, 92.37, 90.1, 40.79, 0.08, 0.0, 95.52]
          ensemble_forest_pf1: [100.0, 92.34, 90.11, 40.88, 0.01, 0.0, 95.52]
          ensemble_forest_pf2: [100.0, 92.32, 89.97, 40.93, 0.05, 0.0, 95.51]
          ensemble_forest_pf3: [100.0, 92.37, 90.3, 41.08, 0.01, 0.0, 95.53]
      brill_corrections:
        source: Table 6.6
        note: It does not say which part it measured.
        columns: [Test]
        rows:
          brill: [93.37]
      overfitting:
        source: Table 6.7
        columns: [Train, Test]
        rows:
          unigram: [94.11, 89.08]
          brill: [96.26, 90.82]
          hmm: [95.69, 92.66]
          perceptron: [97.72, 94.67]
          schmid: [97.29, 94.94]
          majvote: [97.63, 93.66]
          tagpair_similar: [94.11, 92.35]
          j48: [94.35, 91.18]
          adaboost_j48: [94.35, 91.18]
          hoeffding: [93.9, 90.64]
          ensemble_forest: [98.73, 95.52]
          ensemble_forest_pf1: [98.73, 95.52]
          ensemble_forest_pf2: [98.73, 95.51]
          ensemble_forest_pf3: [98.72, 95.53]
  dta_18th_sample:
    label: Thesis, full slice
    caveat: Ours come from a far smaller sample of that period, with other tags and sentence breaks, so they are no measure
      of the full slice.
    tables: *dta_18th
  dta_19th:
    tables: &dta_19th
      accuracy:
        source: Table A.2
        columns: [Accuracy]
        rows:
          unigram: [90.27]
          brill: [92.42]
          hmm: [93.92]
          perceptron: [96.11]
          schmid: [96.65]
          majvote: [95.43]
          tagpair_similar: [93.71]
          j48: [88.15]
          adaboost_j48: [88.15]
          hoeffding: [87.56]
          ensemble_forest: [96.95]
          ensemble_forest_pf1: [96.94]
          ensemble_forest_pf2: [96.94]
          ensemble_forest_pf3: [96.94]
      data:
        source: Table 5.1
        note: It took these from 150,391 sentences with 3,822,116 tokens.
        columns: [Sentences, Tokens]
        rows:
          Corpus: [57339, null]
      baselines:
        source: Tables 6.3, 6.4 and A.2
        columns: [Accuracy]
        rows:
          Worst tagger: [90.27]
          Random pick: [93.87]
          Best tagger: [96.65]
          Oracle: [98.73]
      agreement_test:
        source: Table 6.4
        columns: [Share, Cumulative]
        rows:
          All right: [87.17, 87.17]
          Majority right: [7.64, 94.8]
          Tied: [1.79, 96.61]
          Minority right: [2.13, 98.73]
          All wrong, differing: [0.73, 99.47]
          All wrong, alike: [0.53, 100.0]
      accuracy_by_pattern:
        source: Table A.2
        note: 'Its 66 for Unigram is a slip: it cannot fit that row''s total.'
        columns: [All right, Majority right, Tied, Minority right, 'All wrong, differing', 'All wrong, alike', Overall]
        rows:
          unigram: [100.0, 38.32, 1.54, 66.0, 0.0, 0.0, 90.27]
          brill: [100.0, 65.49, 2.8, 9.35, 0.0, 0.0, 92.42]
          hmm: [100.0, 77.64, 12.57, 27.72, 0.0, 0.0, 93.92]
          perceptron: [100.0, 82.93, 91.59, 44.89, 0.0, 0.0, 96.11]
          schmid: [100.0, 89.27, 91.47, 47.68, 0.0, 0.0, 96.65]
          majvote: [100.0, 100.0, 34.27, 0.0, 0.0, 0.0, 95.43]
          tagpair_similar: [100.0, 58.75, 91.7, 18.85, 0.07, 0.0, 93.71]
          j48: [89.99, 93.54, 92.4, 42.26, 0.12, 0.0, 88.15]
          adaboost_j48: [89.99, 93.54, 92.4, 42.26, 0.12, 0.0, 88.15]
          hoeffding: [89.99, 91.47, 69.37, 40.61, 1.83, 0.0, 87.56]
          ensemble_forest: [100.0, 94.23, 94.14, 41.67, 0.07, 0.0, 96.95]
          ensemble_forest_pf1: [100.0, 94.28, 92.89, 41.97, 0.13, 0.0, 96.94]
          ensemble_forest_pf2: [100.0, 94.3, 93.42, 41.57, 0.07, 0.0, 96.94]
          ensemble_forest_pf3: [100.0, 94.25, 93.98, 41.48, 0.06, 0.0, 96.94]
      brill_corrections:
        source: Table 6.6
        note: It does not say which part it measured.
        columns: [Test]
        rows:
          brill: [91.24]
      overfitting:
        source: Table 6.7
        columns: [Train, Test]
        rows:
          unigram: [94.91, 90.27]
          brill: [97.45, 92.42]
          hmm: [96.4, 93.92]
          perceptron: [98.58, 96.11]
          schmid: [98.23, 96.65]
          majvote: [98.47, 95.43]
          tagpair_similar: [94.91, 93.71]
          j48: [90.47, 88.15]
          adaboost_j48: [90.47, 88.15]
          hoeffding: [90.1, 87.56]
          ensemble_forest: [99.23, 96.95]
          ensemble_forest_pf1: [99.24, 96.94]
          ensemble_forest_pf2: [99.23, 96.94]
          ensemble_forest_pf3: [99.23, 96.94]
  dta_19th_sample:
    label: Thesis, full slice
    caveat: Ours come from a far smaller sample of that period, with other tags and sentence breaks, so they are no measure
      of the full slice.
    tables: *dta_19th
  brown_learned:
    tables:
      accuracy:
        source: Table 6.1, from one run
        columns: [Accuracy]
        rows:
          unigram: [88.34]
          brill: [90.88]
          crf: [94.01]
          hmm: [90.73]
          perceptron: [93.76]
          schmid: [94.92]
          majvote: [92.81]
          ensemble_forest: [95.45]
      data:
        source: section 6.1
        columns: [Sentences, Tokens]
        rows:
          Corpus: [7733, 181830]
  tagger_selection:
    tables:
      tagger_selection:
        source: Table 6.1
        columns: [Best tagger, majvote, ensemble_forest]
        rows:
          unigram: [88.34, null, null]
          brill: [90.88, null, null]
          crf: [94.01, null, null]
          hmm: [90.73, null, null]
          perceptron: [93.76, null, null]
          schmid: [94.92, null, null]
          unigram + brill: [90.88, 89.17, 90.9]
          unigram + hmm: [90.73, 88.77, 92.08]
          brill + hmm: [90.88, 90.32, 92.32]
          unigram + crf: [94.01, 89.24, 93.25]
          crf + hmm: [94.01, 92.26, 94.06]
          unigram + perceptron: [93.76, 89.32, 94.27]
          hmm + perceptron: [93.76, 92.36, 94.39]
          brill + crf: [94.01, 90.83, 94.48]
          crf + perceptron: [94.01, 94.22, 94.59]
          brill + perceptron: [93.76, 90.98, 94.63]
          hmm + schmid: [94.92, 92.9, 94.83]
          unigram + schmid: [94.92, 89.97, 94.94]
          crf + schmid: [94.92, 94.77, 95.01]
          perceptron + schmid: [94.92, 94.35, 95.08]
          unigram + perceptron + schmid: [94.92, 94.6, 95.19]
          unigram + brill + perceptron + schmid: [94.92, 91.51, 95.5]
          unigram + brill + hmm + perceptron + schmid: [94.92, 92.81, 95.45]
          unigram + brill + crf + hmm + perceptron + schmid: [94.92, 94.84, 95.4]
  best_fold:
    tables:
      comparison:
        source: Table 6.2
        columns: [in_sample, best_fold]
        rows:
          unigram: [88.3423, 88.0114]
          brill: [90.8773, 90.5272]
          crf: [94.0057, 93.8334]
          hmm: [90.7323, 90.4179]
          perceptron: [93.7568, 93.8553]
          schmid: [94.9218, 94.7386]
          majvote: [94.837, 94.6511]
          ensemble_forest: [95.4031, 95.559]
  brown_learning_curve:
    tables:
      learning_curve:
        source: Table A.3, where the whole corpus has 57,339 sentences
        columns: ['500', '1000', '2000', '5000', '7733', '20000', '57340']
        rows:
          unigram: [76.96, 79.69, 80.22, 83.87, 85.12, 87.49, 89.53]
          brill: [78.35, 81.2, 82.39, 86.57, 88.12, 90.69, 92.92]
          hmm: [80.52, 83.01, 83.65, 87.11, 88.42, 90.81, 92.94]
          perceptron: [87.09, 89.2, 90.31, 92.39, 92.52, 93.86, 95.01]
          schmid: [88.15, 90.22, 90.87, 92.81, 93.43, 94.64, 95.7]
          majvote: [83.06, 85.64, 87.08, 90.05, 91.13, 93.07, 94.74]
          tagpair_similar: [86.02, 87.96, 88.23, 89.76, 89.88, 90.73, 91.36]
          j48: [86.28, 88.72, 90.07, 92.8, 93.33, 94.68, 95.57]
          adaboost_j48: [86.73, 88.72, 90.12, 92.8, 93.33, 94.68, 95.57]
          hoeffding: [88.47, 90.63, 91.26, 93.06, 93.53, 94.2, 95.22]
          ensemble_forest: [88.25, 90.49, 91.48, 93.61, 94.13, 95.35, 96.35]
      learning_curve_variance:
        source: Table A.3, where the whole corpus has 57,339 sentences
        columns: ['500', '1000', '2000', '5000', '7733', '20000', '57340']
        rows:
          unigram: [0.29, 0.585, 0.191, 0.065, 0.084, 0.034, 0.003]
          brill: [0.271, 0.577, 0.081, 0.075, 0.054, 0.021, 0.007]
          hmm: [0.743, 0.329, 0.363, 0.095, 0.037, 0.019, 0.001]
          perceptron: [0.239, 0.561, 0.228, 0.044, 0.049, 0.015, 0.005]
          schmid: [0.381, 0.34, 0.201, 0.068, 0.03, 0.012, 0.001]
          majvote: [0.241, 0.658, 0.131, 0.052, 0.042, 0.011, 0.003]
          tagpair_similar: [0.1, 0.122, 0.186, 0.07, 0.04, 0.021, 0.002]
          j48: [0.326, 0.323, 0.108, 0.045, 0.045, 0.008, 0.001]
          adaboost_j48: [0.385, 0.323, 0.108, 0.0449, 0.045, 0.008, 0.001]
          hoeffding: [0.333, 0.383, 0.216, 0.052, 0.036, 0.019, 0.004]
          ensemble_forest: [0.63, 0.4, 0.13, 0.035, 0.051, 0.006, 0.002]
