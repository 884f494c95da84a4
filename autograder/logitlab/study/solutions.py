"""Show model answers, and the model code that a lesson leaves to the learner between questions."""

from logitlab.assignment import paths
from logitlab.assignment.bank import Question
from logitlab.study.checking import bank_of
from logitlab.study.terminal import say
from logitlab.study.workspace import assignments
from logitlab.support.errors import UserError

_STYLE_OF_NOTE = {True: "green", False: "red", None: ""}  # by its `is_right`


def show_solution(assignment: str, question: Question) -> None:
    """Print a model answer, with the other model code that goes with it and any notes."""
    from logitlab.build.catalogue import helpers_of, ungraded_cells  # loads jupytext

    bank = bank_of(assignment)
    kind = bank.automatic().get(question.name)
    cells = [cell.source for cell in ungraded_cells(bank) if cell.question == question.name]
    helpers = helpers_of(bank, question) if kind and kind.has_code_to_show else []
    say(f"A model answer to {question.name}\n", "bold")
    if _show_other_code(helpers, cells):
        say("# The answer:", "dim")
    say(question.model_answer, verbatim=True)
    if notes := question.judged_by.solution_notes():
        say()
    for note in notes:
        say(note.text, _STYLE_OF_NOTE[note.is_right])


def show_ungraded_code(typed: str, within: str | None = None) -> bool:
    """Print the model code that sets a name outside any question. Return whether there is any.

    `typed` is "NAME" or "LESSON/NAME". `within` is the lesson to prefer if several set that name.
    """
    lesson, _, name = typed.strip().removesuffix("()").rpartition("/")
    searched = [paths.assignment_folder(lesson.lower()).name] if lesson else assignments()
    found = {
        assignment: cells for assignment in searched if (cells := _cells_setting(assignment, name))
    }
    if not found:
        return False
    if len(found) > 1 and within not in found:
        choices = " or ".join(f"{assignment}/{name}" for assignment in found)
        raise UserError(f"Several lessons leave {name} to you. Ask for {choices}.")
    say(f"Model code for {name}, which carries no points of its own\n", "bold")
    lesson_meant = within if within and within in found else next(iter(found))
    say("\n\n\n".join(found[lesson_meant]), verbatim=True)
    return True


def _cells_setting(assignment: str, name: str) -> list[str]:
    """Return the source of the lesson's ungraded model cells that set this name."""
    lesson_file = paths.assignment_folder(assignment) / paths.LESSON
    if not name.isidentifier() or name not in lesson_file.read_text("utf-8-sig"):
        return []  # without the cost of parsing the lesson
    from logitlab.build.catalogue import ungraded_cells  # loads jupytext

    return [cell.source for cell in ungraded_cells(bank_of(assignment)) if name in cell.names]


def _show_other_code(helpers: list[str], cells: list[str]) -> bool:
    """Print the cells, and the helpers that are not in them. Return whether there was any."""
    code = [helper for helper in helpers if not any(helper in cell for cell in cells)] + cells
    if code:
        say("# From elsewhere in the lesson, where it is also yours to write:", "dim")
        say("\n\n\n".join(code) + "\n\n", verbatim=True)
    return bool(code)
