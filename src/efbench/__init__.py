"""Combine part-of-speech taggers into a better one, and see where and why it is better."""
