"""Which column is which input, and in what unit."""
