"""Turn results and students' cells into text, Gradescope's JSON, HTML pages and notebooks.

`text.py` words one exercise's result, and is the place to start. `gradescope.py` builds
results.json from those words, and `pages.py` fills the HTML templates in `templates/`.

- `cells.py` shows a student's cells on every page, so a marker and the student see the same. It
  uses `markdown.py` (with `pieces.py` and `formulas.py`) and `pictures.py`.
- What a student wrote never runs and fetches nothing. What Markdown would lose is lifted out before
  parsing, and a cell that would still lose a word is shown as it was typed.
- Formulas become MathML when a page is written, so no page needs a script, a font or the network to
  show them.
- The feedback's text and notebook forms (`feedback_forms.py`, `notebook_cells.py`) are made from
  its page, so they cannot disagree with it.

It may import from `grading` and the layers below. It decides no score, reads only its templates,
and writes no file.
"""
