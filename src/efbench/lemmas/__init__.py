"""Lemmas as edits of words: learning the edits, and proposing each word's possible lemmas."""
