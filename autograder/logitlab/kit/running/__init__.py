"""Run a saved notebook in a child process, as the grader and the export both do.

Start at `run.py`, whose `Run` sends a child one statement at a time. `public_run.py` tries the
public checks on the way. `wire.py` has the messages, and `processes.py` what a child must offer:
the sandbox has confined ones, and `spawned.py` plain ones. In the child run `child.py`, `shell.py`,
`surroundings.py`, `limits_met.py` and `otter_test.py`. This package imports only from the kit.

One child runs the notebook and serves every exercise, so a submission with full marks is run once.
A copy of the process for each exercise would mean allowing student code to fork, and would not work
on Windows, where the export uses this same code.
"""
