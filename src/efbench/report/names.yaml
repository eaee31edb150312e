# How ids are printed. A user's own system keeps its name, even if that is one of these ids.
taggers:
  unigram: Unigram
  brill: Brill
  hmm: HMM
  crf: CRF
  perceptron: Perceptron
  schmid: Schmid
  treetagger: TreeTagger
  pretrained_treetagger: Pretrained TreeTagger
  nltk_brill: NLTK Brill
  nltk_hmm: NLTK HMM
  nltk_crf: NLTK CRF
  nltk_perceptron: NLTK perceptron
  maxent: MaxEnt
  svm: SVM
  svm0: SVM, model 0
  foreign: Foreign tagset
  left_to_right: Left to right
  right_to_left: Right to left
  lean_perceptron: Lean perceptron
  rich_crf: Rich CRF
  trigram: Trigram
  lstm: LSTM
  letter_lstm: Letter LSTM
  encoder: Encoder
  bagged_perceptron: Bagged perceptron
  boosted_unigram: Boosted Unigram
  boosted_brill: Boosted Brill
  boosted_hmm: Boosted HMM
  boosted_perceptron: Boosted perceptron
  boosted_schmid: Boosted Schmid

combiners:
  majvote: MajVote
  weighted_vote: Weighted vote
  precision_vote: Precision vote
  precision_recall_vote: Precision-recall vote
  sum_rule: Sum rule
  product_rule: Product rule
  max_rule: Max rule
  dawid_skene: Dawid–Skene
  tagpair: TagPair
  tagpair_similar: TagPairSimilar
  wpdv: WPDV
  j48: J48
  adaboost_j48: AdaBoost on J48
  hoeffding: Hoeffding tree
  random_forest: Random forest
  random_forest_1: Random forest, 1 tree
  ensemble_forest: EnsembleForest
  ensemble_forest_pf1: EnsembleForest PF-1
  ensemble_forest_pf2: EnsembleForest PF-2
  ensemble_forest_pf3: EnsembleForest PF-3
  boosted_forest: Boosted forest
  tree: Tree
  knn: kNN
  bayes3: Bayes(3)
  bayes5: Bayes(5)
  bayes10: Bayes(10)
  bayes_tree: Bayes/Tree
  bayes_knn: Bayes/kNN
  bayes_knn_tree: Bayes/kNN/Tree
  cotraining: Co-training
  sogaard_best: Selected stack

# The systems that single experiments define.
variants:
  forest_improved_error: EnsembleForest, improved error
  forest_informed_changer: EnsembleForest, informed changer
  forest_on_hmm: EnsembleForest on HMM
  forest_on_schmid: EnsembleForest on Schmid
  forest_on_boosted: EnsembleForest on boosted taggers
  forest_on_rounds: EnsembleForest on boosting rounds
  adaboost_forest: AdaBoost on EnsembleForest
  full_min1: Full trees, min. 1
  full_min10: Full trees, min. 10
  full_min100: Full trees, min. 100
  stumps_min1: Stumps, min. 1
  stumps_min10: Stumps, min. 10
  stumps_min100: Stumps, min. 100
  final system: Final system
  own system: Own system
  all_three: All three
  plain: Plain
  unknown_apart: Unknown words apart
  unknown_without_brill: Unknown words without Brill
  redecoded: Decoded again
  reranked_tau50: Reranked, tau 0.5
  reranked_tau20: Reranked, tau 0.2
  reranked_tau05: Reranked, tau 0.05
  votes_only: Votes only
  without_scores: Without scores
  without_lexicon: Without lexicon
  without_context: Without context
  without_left_to_right: Without left to right
  without_right_to_left: Without right to left
  without_lstm: Without LSTM
  without_trigram: Without trigram
  without_encoder: Without encoder
  from_gold_words: From the gold words
  from_raw_text: From raw text
  gold alone: Gold alone
  related alone: Related corpus alone
  concatenation: Concatenation
  with knowledge: Gold with the source
  with related: Gold with the related corpus
  least_trust: Least confidence

settings:
  in_sample: In sample
  out_of_fold: Out of fold
  out_of_document: Out of document
  held_out: Held out
  balanced: Balanced
  best_fold: Best fold
  thesis: Thesis set
  thesis_six: Thesis set with CRF
  best: Best set
  strong: Strong set
  sogaard: Søgaard set

corpora:
  brown: Brown
  brown_learned: Brown learned
  dta_18th: DTA 1700–1729
  dta_19th: DTA 1800–1829
  dta_18th_sample: DTA 1700–1729 sample
  dta_19th_sample: DTA 1800–1829 sample
  ewt: English EWT
  italian: Italian
  partut: Italian ParTUT
  vietnamese: Vietnamese VTB
  sample: Sample
  a sample of the DTA 1700–1729 (2 excerpts): DTA 1700–1729 sample
  a sample of the DTA 1800–1829 (3 excerpts): DTA 1800–1829 sample
  five Italian treebanks (XPOS): Five Italian treebanks (XPOS)

# Of MasakhaPOS.
languages:
  bam: Bambara
  bbj: Ghomala
  ewe: Ewe
  fon: Fon
  hau: Hausa
  ibo: Igbo
  kin: Kinyarwanda
  lug: Luganda
  luo: Luo
  mos: Mossi
  nya: Chichewa
  pcm: Nigerian Pidgin
  sna: Shona
  swa: Swahili
  tsn: Setswana
  twi: Twi
  wol: Wolof
  xho: Xhosa
  yor: Yoruba
  zul: Zulu

# Of Brown.
genres:
  adventure: Adventure
  belles_lettres: Belles lettres
  editorial: Editorial
  fiction: Fiction
  government: Government
  hobbies: Hobbies
  humor: Humor
  learned: Learned
  lore: Lore
  mystery: Mystery
  news: News
  religion: Religion
  reviews: Reviews
  romance: Romance
  science_fiction: Science fiction

# Of studies.
measures:
  capitalised: Each word capitalised
  long_s: Long s
  words_changed: Words changed in the round
  full_width: Full-width
  changed: Mean of the changes
  xpos: XPOS
  feats: Features

# Swept keys, within a sentence.
keys:
  dataset.treebank: treebank
  dataset.language: language
  dataset.category: genre
  dataset.column: tag column
  dataset.train: training data
  split.sentences: sentences in the corpus
  split.train_sentences: training sentences
  split.test: test share
  split.folds: folds
  +taggers: added tagger
  +combiners: added combiner

# Each may follow any of the ids above, or another ending.
endings:
  _suffix: " + suffixes"
  _clusters: " + clusters"
  _fields: " + fields"
  _word: " + word"
  _neighbours: " + neighbours"
  _features: " + features"
  _round1: ", second round"
  _redecoded: ", decoded again"
  _two_svms: ", two SVMs"
  _no_error: ", no error"
  _error: ", with error"
