"""Written answers, their markers and their marks."""
