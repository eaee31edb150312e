"""Lists of words with their tags and lemmas."""
