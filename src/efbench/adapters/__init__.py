"""A trained model inside other libraries."""
