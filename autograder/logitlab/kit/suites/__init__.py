"""A function's checks as stored cases, and the verdict of trying an answer on them."""
