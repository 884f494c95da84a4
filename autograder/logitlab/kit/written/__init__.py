"""Find the cells and pictures of written answers in a notebook.

A written answer is its cells, and not only their text, so it can hold pictures, code and plots.
Start at `finding.py`, which finds those cells. `cells.py` has their type, and `pictures.py` finds
the files that they name. The export and the grader share this code, so the student is told of the
very answer that the marker will see. It opens no file, and imports nothing else of the kit.
"""
