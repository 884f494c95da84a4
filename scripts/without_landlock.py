"""Run a command as on a kernel without Landlock: python scripts/without_landlock.py COMMAND..."""

import errno
import os
import sys

import seccompy

if __name__ == "__main__":
    rules = seccompy.Filter(default=seccompy.Action.ALLOW)
    rules.errno("landlock_create_ruleset", errno.ENOSYS)
    rules.load()
    os.execvp(sys.argv[1], sys.argv[1:])
