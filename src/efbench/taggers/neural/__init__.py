"""Small neural taggers in numpy: quick enough to train out of fold on a laptop."""
