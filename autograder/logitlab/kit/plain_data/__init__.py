"""Arguments and results as plain data, which is safe to store, send and print.

Start at `values.py`, which turns whatever a student's code gives into a `Value`, so that the judge
never handles a student's own object. `cell_values.py` spells dates and labels for it.
`arguments.py` encodes what a function is called with, and `printing.py` shows both in messages.
This package imports nothing from the rest of the kit.
"""
