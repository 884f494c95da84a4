"""Take a download into a class, and have its uploads graded."""
