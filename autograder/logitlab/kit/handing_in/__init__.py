"""Make the zip that a student hands in, and tell them what the grader will find in it.

Start at `export.py`, which `grader.export()` calls. It gets the notebook from `saved_notebook.py`,
the files that the code needs from `companions.py`, and the state of the written answers from
`written_export.py`. This package imports only from the kit. It reads the notebook's folder, writes
zips there, and runs the saved notebook in a child process.
"""
