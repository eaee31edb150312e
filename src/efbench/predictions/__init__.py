"""The prediction table: a row per token and a column per system."""
