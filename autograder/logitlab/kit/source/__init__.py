"""A notebook's code as statements, and which of them depend on which.

`statements.py` cuts a cell into `Statement`s, and reads which global names each one sets and uses.
`program.py` puts a notebook's statements together, and is the only place that traces what an answer
depends on. Nothing here runs any code, or imports from the rest of the kit.
"""
