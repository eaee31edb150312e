"""One reader per file format. Each yields sentences of (word, tag) pairs, one at a time."""
