"""Learning from more than the gold corpus: a lexicon, raw text and a related corpus."""
