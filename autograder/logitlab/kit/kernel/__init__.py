"""What runs in a student's own kernel: check cells, their feedback, and advice on errors.

Start at `check_cell.py`. `display.py` has the `Feedback` that it returns, and `guide.py` gives
advice on the notebook's other cells. `history.py` turns what a kernel has run into a `Program`, as
a saved notebook is turned into one. So `Program.needs` is the only code that traces what an answer
depends on, here and on the server.

This package imports only from the kit. It hooks into the student's IPython shell and reads the
saved notebook, but writes no file.
"""
