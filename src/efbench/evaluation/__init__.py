"""Counts over a prediction table. Each function returns plain records, which hold no words."""
