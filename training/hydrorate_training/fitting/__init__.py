"""Fitting a model to a user's own measurements."""
