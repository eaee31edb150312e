from trained import layered_model, model  # noqa: F401
