"""Make the zip that a student hands in."""
