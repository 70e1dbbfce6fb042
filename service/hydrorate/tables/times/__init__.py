"""A table's times, from their texts to moments on one clock. Only the names spare polars."""
