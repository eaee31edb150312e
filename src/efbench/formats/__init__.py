"""One reader for each file format, and one writer if it can be written. Readers yield blocks."""
