"""One function per table. Each yields nothing where the runs have no counts for it."""
