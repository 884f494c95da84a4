"""Practice problems with typed answers: their data, their judging, and a learner's record.

Start reading at `Problem` in `problem.py`. `judging.py` marks what was typed, after `typed.py` has
read the numbers. Paper quizzes are scored by the same code. `practice.py` picks the problems and
keeps the record (`record.py`), and `wording.py` says what happened. `cells.py` shows all that in a
notebook, and `terminal.py` in a terminal.

No drill's code is here: that is written with `logitlab.authoring`. A handout carries only problems
that have been drawn (`handout.py`), so it gives away no problem of a quiz. The numbers on show
decide whether a problem is for practice or for a quiz (`Problem.side`).

It imports only from the kit. It writes the learner's record, and in a terminal a file for the plot.
"""
