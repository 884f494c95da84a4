"""Run student code in a child process that holds no answers and can only return values.

Start at `pool.py`, whose `Sandbox` hands out children. On Linux, `server.py` forks them, and
`forked.py` is the judge's end of that. `confinement.py` has the rules that a child is under, and
`probe.py` tests that they hold. A child writes files only by asking (`file_requests.py`), and the
judge answers (`scratch.py`). What a child runs is in `kit/running`.

This package imports only from `kit` and `support`, so that a child holds no bank.
"""
