"""Where results go: destinations, the rule for what may be replaced, and streams."""
