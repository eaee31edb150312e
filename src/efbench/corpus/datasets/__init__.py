"""What every dataset offers, and the sample that ships with efbench. `efbench.datasets` has the others."""
