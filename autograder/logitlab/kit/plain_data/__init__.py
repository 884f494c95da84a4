"""Arguments and results as plain data, which is safe to store, send and print."""
