"""The pages and tables that show a class's grades.

Start at publish.py, which has the standings worked out and writes grades.csv, the report and the
feedback. findings.py, losses.py and marker_findings.py compute the report's figures, and term.py
the table over several classes. No grade is decided here. The HTML is in render/templates/.
"""
