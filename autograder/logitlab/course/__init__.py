"""Checks, known mistakes and right answers: a folder per assignment, a file per question."""
