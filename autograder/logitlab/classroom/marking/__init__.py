"""Written answers, their markers and their marks.

Start at written_answers.py, which says what text a mark is tied to. `logitlab share` uses
assigning.py and pages.py. sheets.py reads the marks back in, whenever a class's grades are worked
out. The record of marks and the sheets' formats belong to `logitlab.sheets.marks`.

Marks are only ever added. Each names the marks that its sheet showed, and replaces only those. So
the order of reading cannot matter, and markers who worked apart give a conflict, not a lost mark.
A marking page stores each answer as its row of the sheet, so any tab can save every mark.
"""
