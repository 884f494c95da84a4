"""Gradescope and otter: making a release, and what runs inside its autograder.zip."""
