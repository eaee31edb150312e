"""Finding annotation errors, and acting on what a reviewer decides about them."""
