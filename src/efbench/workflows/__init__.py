"""What each command does, as functions that know nothing of the command line."""
