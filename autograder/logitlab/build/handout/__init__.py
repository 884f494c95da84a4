"""Make the files that a student receives.

Start with `files`, which gathers them. `notebook` takes the answers out of the lesson, `setup` and
`pythons` say how to install, and `practice` draws problems: a handout carries drawn problems, never
a drill's code. They return files, and their callers write them.
"""
