"""Simulated students, for `logitlab demo`, the tests and the benchmarks.

`notebooks` types answers into a handout. `sample_class` uses it to write a class's download, and
`sample_quiz` gives that class a quiz. They write only what an instructor would bring, and grade
nothing. The package may import any other but `cli`, `classroom` and `study`.
"""
