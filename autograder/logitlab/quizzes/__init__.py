"""Paper quizzes: draw sheets of problems from drills, and score the answers that are typed in.

Start with stored.py, which has the `Quiz`. places.py groups drills so that all sheets are equally
hard, drawing.py draws the sheets, numbering.py numbers them, and folder.py writes the files.
scoring.py turns one typed row into a `Result`.

A quiz's problems are stored as they were printed, so grading never runs a drill again. `classroom`
treats each typed row as a hand-in, so quizzes get their grades and holds as homework does. This
package writes only in the quiz's folder, and may not import `classroom` or `hosts`.
"""
