"""Calling a student's function and judging what it returns.

Every handout carries a copy of this package under the name `labkit`, so a notebook and the server
judge with the same code. It therefore holds no answers, and imports nothing else of logitlab.
"""
