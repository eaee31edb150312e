"""Files on their way through a tagger: reading words a sentence at a time, and writing them with tags."""
