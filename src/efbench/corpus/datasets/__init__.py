"""The corpora that an experiment can name."""
