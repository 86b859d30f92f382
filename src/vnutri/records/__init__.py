"""Results on disk, their corrections, and batches of them."""
