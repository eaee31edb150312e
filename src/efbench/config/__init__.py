"""From Hydra configs to experiments, and launching them."""
