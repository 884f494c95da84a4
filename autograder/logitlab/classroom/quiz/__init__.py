"""A paper quiz as a class.

Each row of typed answers is a hand-in, so the same book, holds and reports serve as for homework.
The problems are stored as they were printed, so no drill is run again. Start at rows.py. grading.py
stores the results, which `logitlab.quizzes` scores, and findings.py adds to the report.
"""
