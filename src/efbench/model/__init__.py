"""Trained ensembles: making them, saving them, and putting them to work on the user's files."""
