"""Run a student's answers and judge them, in a notebook and on the server alike.

Every handout carries a copy of this package under the name `labkit`. It therefore holds no answers,
imports nothing else of logitlab, and uses only relative imports for its own parts.

Start at `notebook.py`, which has the `grader` that a student calls, or at `kinds/`. `public.py` has
the public cases that a handout holds. The subpackages are:

Judging
    kinds/        each kind of question: function, value, choice, written, otter's tests, quiz
    judging/      the `Judge` that each kind subclasses, what it is given, and its result
    suites/       a function's checks as stored cases, and trying an answer on them
    variables/    comparing a number, list or table with the right one
    causes/       explaining a wrong answer
    written/      finding the cells and pictures of a written answer

Running a student's code
    source/       cutting code into statements, and tracing which depend on which
    running/      running a saved notebook in a child process
    calling/      calling one function, within a CPU limit and with some routines banned
    plain_data/   arguments and results as data that is safe to store, send and print
    environment/  limits, libraries and versions, whose faults are not the student's

In the student's own notebook
    kernel/       check cells and their feedback
    handing_in/   the zip that `grader.export()` makes
    drills/       practice problems
"""
