"""Who is in a class, and whose work is whose.

Start at accounts.py: an `Account` has the facts behind one row of grades.csv. It builds on
identifying.py, which matches uploads and export rows to people, and on owners.py, which finds whom
course.toml and the list of groups mean. The only file written here is the course's roster.json.
"""
