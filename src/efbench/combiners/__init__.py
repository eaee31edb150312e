"""Combiners add a column to the prediction table from other columns."""
