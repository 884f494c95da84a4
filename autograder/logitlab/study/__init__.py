"""Studying alone: a workspace of lessons, with full feedback in the terminal and the notebook.

There are two ways in:
- `reports.py` is `logitlab check`. It grades saved files (`checking.py`), works out how far the
  learner has come (`progress.py`), and prints that (`views.py`).
- `notebook.py` has the `Tutor`, which is a lesson's `grader`. It judges what the kernel holds
  (`live.py`).

`workspace.py` is the learner's folder, and `lessons.py` fills it. Of the engine, only `cli` imports
this package. It may import any other but `classroom` and `demo`. It keeps files only in a
workspace, and never overwrites a lesson.
"""
