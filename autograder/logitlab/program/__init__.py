"""A submission as top-level statements, and the few of them that one answer needs. Nothing runs."""
