"""What judging an answer takes, whatever its kind of question and wherever it is judged.

Start at `judge.py`, which lists a `Judge`'s steps in order. `work.py` has what a judge is given,
and `results.py` what it gives back. `variables.py` and `suites.py` do most of the job for answers
that are variables and functions.

One `Judge` serves a handout's check cell, self-study and the server, so they cannot disagree. They
differ in the `Work` that holds the answers (a kernel in `live.py`, or a saved notebook's run in
`running/public_run.py`), and in whether they have the `Key` to the hidden cases. This package
imports only from the kit.

Three words are used throughout:
    look        one try of an answer as it is at one point: a check cell, or the notebook's end
    reading     the value that a variable had at one look
    saved pass  a `SavedVerdict` that says that a check cell passed in the student's own kernel
"""
