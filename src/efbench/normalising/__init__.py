"""Giving the taggers each word as their training corpus would have spelt it, while the text keeps its characters."""
