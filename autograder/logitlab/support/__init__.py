"""General tools that know nothing of grading: errors, files, versioned JSON and workers."""
