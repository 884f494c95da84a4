"""Find out why a function gives wrong results, and say it in words.

`known.py` recognises a mistake from the exercise's own catalogue, and `forms.py` right values in a
wrong form. `suites/verdict.py` asks both while it words a failure. Of all this package, only
`forms.py` bears on a score.

The other files look for general causes, which need no catalogue. Start at `explain_failure` in
`explaining.py`, which tries them in order. Each finding is a `Reason` (`reasons.py`), and says only
what was seen on the cases, since a false explanation is worse than none.

- From the results alone: `relations.py`, `failing.py` and `crashes.py`.
- From the source alone: `source.py`.
- By calling the answer again: `arguments.py`, `calls.py` and `shapes.py`.
- By trying small edits: `lines.py` searches among those that `edits.py` makes.

It imports only from the kit, and runs a student's code only through the runner that it is given.
"""
