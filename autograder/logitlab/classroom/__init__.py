"""A class: its uploads, its book of grades, and the files that are views of that book.

`book.py` turns facts into standings, and `holding.py` decides their holds. Commands only show them.
"""
