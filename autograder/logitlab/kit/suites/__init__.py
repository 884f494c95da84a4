"""A function's checks as stored cases, and the verdict of trying an answer on them.

Start at `suite.py`, which has what a bank stores. A `Trial` (`trial.py`) runs an answer on the
cases, `comparing.py` says whether each one holds, and `verdict.py` words the failure, under a
heading from `headlines.py`. This package imports only from the kit.

A check is worked out into data when its bank is built: the calls, a formula over their outputs, and
the expected value. So trying an answer needs neither Hypothesis nor the reference, and a handout's
public cases are simply a part of the bank.
"""
