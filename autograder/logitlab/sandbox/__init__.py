"""Run student code in a child process that holds no answers and can only return values."""
