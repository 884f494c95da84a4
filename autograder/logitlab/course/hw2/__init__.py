"""Fitting by gradient ascent."""
