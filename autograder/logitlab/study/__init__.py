"""Studying alone: a workspace of lessons, with full feedback in the terminal and the notebook."""
