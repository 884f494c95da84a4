"""Turn a master notebook of otter into an assignment, for `logitlab new --from`.

Start with `master`. `cells` rewrites the notebook as a lesson, and `libraries` works out its
requirements.txt. They return files and write none. otter is slow to import, so import this only
when it is needed.
"""
