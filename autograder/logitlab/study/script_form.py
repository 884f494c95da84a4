"""Turn a notebook lesson into a script that shows the same output."""

import ast

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.assignment.handout_text import UNDER_A_CHECK

# Defined in the lesson itself, so that it also exists where a saved file is graded.
_SHOW = '''\
def show(value):
    """Prints what a notebook shows at the end of a cell."""
    if value is not None:
        print(value.to_string(max_rows=60) if hasattr(value, "to_string") else value)'''
_SHOW_THEMSELVES = ("print(", "grader.", "plt.")  # expressions that start so need no `show`


def as_script(notebook_text: str, identity_variable: str) -> str:
    """Return the notebook as a script with `# %%` cells, each of which prints its last value.

    If the lesson asks for an id in `identity_variable`, the script stops there until it is set.
    """
    import jupytext

    notebook = jupytext.reads(notebook_text, fmt="ipynb")
    notebook.metadata["jupytext"] = {"notebook_metadata_filter": "-all"}
    for cell in notebook.cells:
        for marker in ("<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"):
            cell.source = cell.source.replace(marker, "").strip()
    setup, *others = (cell for cell in notebook.cells if cell.cell_type == "code")
    setup.source += f"\n\n\n{_SHOW}"
    for cell in others:
        cell.source = _showing_last_value(cell.source.removesuffix(UNDER_A_CHECK))
        if f"{identity_variable} = ..." in cell.source.splitlines():
            cell.source += f'\ngrader.require("{identity_variable}")'
    return str(jupytext.writes(notebook, fmt="py:percent"))


def with_script_statements(bank: Bank) -> Bank:
    """Return the bank, with the script's forms of the handout's statements added to those given.

    The grader then knows `show(table)` for the lesson's own code, which it need not run.
    """
    shown = map(_showing_last_value, bank.handout_code)
    return replace(bank, handout_code=[*bank.handout_code, *shown, _SHOW])


def _showing_last_value(source: str) -> str:
    """Return a cell's source with its last expression, if any, wrapped in `show(...)`."""
    match ast.parse(source).body:
        case [*_, ast.Expr(value) as last] if not isinstance(value, ast.Constant):
            expression = ast.get_source_segment(source, last)
            if expression and not expression.startswith(_SHOW_THEMSELVES):
                lines = source.split("\n")
                ending = "\n".join(lines[last.lineno - 1 :])
                ending = ending.replace(expression, f"show({expression})", 1)
                return "\n".join([*lines[: last.lineno - 1], ending])
    return source
