"""Make the files that a student receives."""
