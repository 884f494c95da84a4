"""General tools that know nothing of grading. Each module can be read alone.

errors.py has the error that users see, files.py writes files safely, versioned_json.py reads stored
files, and workers.py spreads work over processes. Of logitlab, this imports only `kit`.
"""
