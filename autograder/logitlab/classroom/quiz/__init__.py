"""A paper quiz as a class."""
