"""A class: its uploads, its book of grades, and the files that are views of that book.

A class is one --out folder of `logitlab grade`. It stores facts (uploads, results, marks, exports
and confirmations), and never a grade to build on. Each command works all standings out afresh, so
no two outputs can disagree. Start reading at `reports.publish.publish`, and then `grades/book.py`.

    storage/     the folder's files, and the state in class.json
    uploads/     taking in a download, and having it graded
    students/    who is who, groups, and one account for each row of grades.csv
    marking/     written answers, their markers and their marks
    grades/      totals and holds
    reports/     grades.csv, the report, feedback and the term's table
    lms/         the gradebook's export and upload, and the feedback zip
    quiz/        a paper quiz as a class
    similarity/  work that is unusually alike

The subpackages import each other, and any package of logitlab but `cli`, `demo` and `study`. Only
`cli` imports this one. Nothing here prints: messages are returned, or put in `OpenClass.notes`.
"""
