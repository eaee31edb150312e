"""Compiled data structures and decoders that the taggers share."""
