"""Find the cells and pictures of written answers in a notebook."""
