"""Fixed texts that a handout adds to its lesson.

The grader knows them too, so that it does not take them for something that a student wrote.
"""

CLOSING = """\
## Hand in

Save the notebook, then run the cell below. It makes the zip to hand in, runs the saved file \
as the grader will, and lists the state of each answer."""

# The heading of a question that course.toml leaves out, but whose answer later cells need.
SUPPLIED = """\
### Given: `{name}`

You need not write this one: later cells use it, so its answer is given. Read the task as it was \
set, and run the cell below it."""

# Without the first cell nothing of ours is loaded, so only the check cell's own text can help.
UNDER_A_CHECK = "\n# No `grader`? Click in the notebook's first code cell, and press Shift+Enter."
