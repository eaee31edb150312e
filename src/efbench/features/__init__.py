"""What taggers and combiners can know about words."""
