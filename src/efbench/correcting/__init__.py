"""Decisions about a corpus: reading them, finding their words, and working out what they change."""
