"""Find a question by its name, and give its hints one at a time."""

import difflib

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Question
from logitlab.kit.plain_data.printing import printable
from logitlab.kit.suites.verdict import Failure
from logitlab.study.checking import bank_of
from logitlab.study.terminal import say
from logitlab.study.workspace import Workspace, assignments
from logitlab.support.errors import UserError


def normalise_name(typed: str) -> str:
    """Return a typed name in lower case, with `_` for `-` and without a final `()`."""
    return typed.strip().lower().replace("-", "_").removesuffix("()")


def find_question(typed: str, within: str | None = None) -> tuple[str, Question]:
    """Return the assignment and the question for "QUESTION" or "LESSON/QUESTION".

    `within` is the lesson to prefer if several have a question of that name.
    """
    lesson, _, name = normalise_name(typed).rpartition("/")
    questions = paths.course_questions()
    searched = [paths.assignment_folder(lesson).name] if lesson else assignments()
    matching = [assignment for assignment in searched if name in questions[assignment]]
    if not matching:
        known = sorted({other for assignment in searched for other in questions[assignment]})
        # If the name is a lesson's, suggest that lesson's questions.
        close = questions.get(name) or difflib.get_close_matches(name, known)
        advice = f"Do you mean {' or '.join(close)}?" if close else "`logitlab check` names them."
        raise UserError(printable(f"There is no question {typed!r}. {advice}"))
    if len(matching) > 1 and within not in matching:
        choices = " or ".join(f"{assignment}/{name}" for assignment in matching)
        raise UserError(f"Several lessons have a question {name}. Ask for {choices}.")
    assignment = within if within in matching else matching[0]
    assert assignment
    return assignment, next(q for q in bank_of(assignment).questions if q.name == name)


def record_hint_seen(workspace: Workspace, assignment: str, question: Question) -> int:
    """Record that one more of the question's hints has been seen, and return how many have."""
    state, key = workspace.read_state(), f"{assignment}/{question.name}"
    seen = max(state.hints_seen.get(key, 0), 0)  # the file may have been edited by hand
    state.hints_seen[key] = min(seen + 1, len(question.hints))
    workspace.write_state(state)
    return state.hints_seen[key]


def with_edit_hints(question: Question, failure: Failure | None) -> Question:
    """Return the question with more hints, if one edit would mend the learner's answer.

    They show the line that is at fault, and then the edit.
    """
    if failure is None or not failure.edit:
        return question
    lines = [f"Look at this line of yours: {failure.line}"] if failure.line else []
    edit = "\n".join(map(printable, failure.edit.splitlines()))
    return replace(question, hints=[*question.hints, *lines, f"Try this change:\n{edit}"])


def show_hints(question: Question, count: int, how_to_go_on: str, solution: str = "") -> None:
    """Print the first `count` hints, and how to get the next or, after the last, the solution.

    `solution` is the command for that, if it is not the terminal's.
    """
    hints = question.hints[:count]
    say(f"{question.name}: hint {len(hints)} of {len(question.hints)}", "bold")
    for number, hint in enumerate(hints, start=1):
        say(f"  {number}. " + hint.replace("\n", "\n     "), "" if number == len(hints) else "dim")
    if len(hints) < len(question.hints):
        say(f"For the next: {how_to_go_on}", "dim")
    else:
        solution = solution or f"logitlab solution {question.name}"
        say(f"No more hints. For a model answer: {solution}", "dim")
