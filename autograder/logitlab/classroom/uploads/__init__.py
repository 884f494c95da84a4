"""Take a download into a class, and have its uploads graded.

`logitlab grade` calls the functions of batch.py. handins.py decides which upload counts for each
student, and revisions.py which are revisions. This is the only part of `classroom` that has student
code run, which happens in a sandbox or a container.
"""
