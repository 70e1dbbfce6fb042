"""Giving the inlets of an EPA SWMM model capture curves from our models."""
