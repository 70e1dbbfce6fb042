"""A gate's rating: its cells, its table and its card."""
