"""General tools that know nothing of grading. Each module can be read alone.

errors.py has the error that users see, files.py writes files safely, versioned_json.py reads stored
files, workers.py spreads work over processes, and garbage.py tunes the garbage collector. Of
logitlab, this imports only `kit`.
"""
