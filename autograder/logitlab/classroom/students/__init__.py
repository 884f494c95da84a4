"""Who is in a class, and whose work is whose."""
