"""Finding public data by name on this machine, or else downloading it."""
