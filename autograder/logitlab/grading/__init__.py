"""Grade one submission against one bank.

Start at `grader.py`, which takes a `Document` to a `Result`. `key.py` gives the kit's judges what
only the course knows, with the help of `shrinking.py` and `solved.py`. `second_looks.py` runs the
notebook again for an answer that lost points, `explaining.py` looks for causes, and `concerns.py`
says when a person should look. `written.py` reads written answers, with `parts.py`, `elsewhere.py`
and `own_code.py`.

Student code runs only in the sandbox's children. This package knows nothing of a class, of marks or
of course.toml, and imports only from the layers below it in pyproject.toml.
"""
