"""Running experiments: protocols, the cache, parallel work and stored results."""
