"""Judge one submission against a case bank."""
