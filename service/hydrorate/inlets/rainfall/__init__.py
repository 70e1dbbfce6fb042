"""Rainfall by duration, typed in or read from a table."""
