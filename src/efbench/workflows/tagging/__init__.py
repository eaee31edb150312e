"""The steps of `tag`: reading in batches, resuming, estimating the accuracy, and explaining."""
