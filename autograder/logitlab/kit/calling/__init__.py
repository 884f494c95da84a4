"""Call a student's function, within a CPU limit and with some routines banned.

Start at `caller.py`, whose `Caller` turns whatever a call does into plain data. `cpu_limit.py`
stops a call, `bans.py` refuses library routines, and `watching.py` logs what a call does, in the
search for a cause. `warning_settings.py` keeps the student's settings for warnings in force.

All of this runs in the process that holds the student's code: a child, or their own kernel. It
imports only from the kit's `environment`, `plain_data` and `source`.
"""
