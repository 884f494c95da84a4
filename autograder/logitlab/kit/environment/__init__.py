"""Recognise failures that come from the machine, its limits or its libraries' versions.

Those are never the student's fault, so they must not silently cost points. Start at `lacks.py`,
which sorts the errors that a student's code raises, with the help of `other_versions.py`.
`libraries.py` says what an answer may import. `machine_fault.py` is for faults of the grading
machine itself, which give no score at all. `version_names.py` is written by
scripts/other_versions.py. Of the rest of the kit, this package imports only two errors from
`calling`.
"""
