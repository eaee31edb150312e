"""Running text into sentences, tokens and words: rules, and models of where a corpus departs from them."""
