"""An autograded course on logistic regression and model selection.

The packages, from the top down. Each may import only from those in the groups below its own.

    cli         the commands

    classroom   a class's folder: its uploads, marks, grades, holds and reports
    demo        simulated students
    study       a workspace for studying alone

    container   grading inside Docker or Podman
    site        the lessons as web pages

    hosts       releases, Gradescope and otter
    quizzes     paper quizzes

    build       making banks of cases, and handouts, from an assignment's folder

    render      results as text, JSON and HTML

    grading     grading one submission against one bank
    sheets      spreadsheets: gradebooks, mark sheets, adjustments and groups

    authoring   what an assignment's checks are written with
    intake      finding each student's notebook in a download
    policy      course.toml, late days, totals and the kinds of hold
    sandbox     the confined processes that run a student's code

    assignment  an assignment's folder, its bank and its editions
    course      the roster, and the inputs that checks draw

    support     errors, files, versioned JSON and worker processes

    kit         running and judging answers; each handout carries a copy, as `labkit`

To see how a notebook gets its score, start with grading/grader.py. docs/architecture.md has a
glossary, and follows one notebook through the code.
"""
