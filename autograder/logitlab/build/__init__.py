"""Build case banks and handouts from lessons and checks, and verify them.

Start with `assignments`, which has what the commands call. `lesson` reads lesson.py, `banks` joins
it with the checks, and `cases` draws a function's inputs. `handout` makes the students' files, and
`verify` grades the known answers. `starting` and `from_otter` make a new assignment's folder.

It runs an author's code, never a student's. It may import `render` and the layers below that. No
result depends on this package, except through the bank that it writes.
"""
