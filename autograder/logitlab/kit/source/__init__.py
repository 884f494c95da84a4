"""A notebook's code as statements, and which of them depend on which."""
