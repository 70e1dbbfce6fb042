"""What every door does with a request: read its tables, answer it, and write the answer."""
