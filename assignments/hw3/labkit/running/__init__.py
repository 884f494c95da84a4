"""Run a saved notebook in a child process, as the grader and the export both do."""
