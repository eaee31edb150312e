"""The comparison in which a sweep ends: which runs belong to it, their tests, its tables and its figure."""
