"""Compare the numbers, lists and tables that a student's variables hold with the right ones.

Start reading at `Scorer` in `scoring.py`. It has `arranging.py` bring a value into the right one's
form and order (with the column fixes of `reshaping.py`), and `differences.py` compare the two entry
by entry. Right values in a wrong form keep most of their points. `outlines.py` describes a value
without judging it, which is all that a handout can do, since it holds no right values.

Everything here works on plain data (`plain_data/values.py`). It imports only from the kit, runs no
student code, and touches no file.
"""
