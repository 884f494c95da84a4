"""Overfitting, bias and variance."""
