"""What runs in a student's own notebook: check cells and their feedback."""
