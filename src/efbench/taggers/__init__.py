"""Taggers add a column to the prediction table from words."""
