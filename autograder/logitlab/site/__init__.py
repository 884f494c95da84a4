"""The lessons as static web pages, with outputs and plots but no answers.

Start with `writing`, which is the command. For each lesson, `notebook` takes the handout's cells,
`plan` decides which code is run and shown, and `running` runs it. `pages` and `cells` turn the
outcome into HTML.

The kernel whose outputs are shown never holds a value or a key that a question asks for. So no
output can leak one, even if `plan` overlooks that a cell depends on it. The kernel runs only the
instructor's own code, and is not confined. The package may import `hosts` and the layers below.
"""
