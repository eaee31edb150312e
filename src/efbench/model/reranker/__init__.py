"""The last stage of a pipeline: it chooses each word's tags and lemma together."""
