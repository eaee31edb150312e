"""The error for text without tags where a gold corpus is wanted."""

from efbench.errors import InputError


class UntaggedError(InputError):
    """A file has words but no tags. A command that catches this can say what to do without a gold corpus."""
