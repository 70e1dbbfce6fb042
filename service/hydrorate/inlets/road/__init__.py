"""Placing the inlets of a whole street."""
