"""Find a question by its name, and give its hints one rung at a time."""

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


def plain_name(typed: str) -> str:
    """A question's name without the slips that are easy to forgive."""
    return typed.strip().lower().replace("-", "_").removesuffix("()")


def find_question(typed: str, within: str | None = None) -> tuple[str, Question]:
    """From "QUESTION" or "LESSON/QUESTION". `within` settles a name that two lessons share."""
    lesson, _, name = plain_name(typed).rpartition("/")
    questions = paths.course_questions()
    searched = [paths.assignment_folder(lesson).name] if lesson else assignments()
    having = [assignment for assignment in searched if name in questions[assignment]]
    if not having:
        known = sorted({other for assignment in searched for other in questions[assignment]})
        close = questions.get(name) or difflib.get_close_matches(name, known)
        advice = f"Do you mean {' or '.join(close)}?" if close else "`logitlab check` names them."
        raise UserError(printable(f"There is no question {typed!r}. {advice}"))
    if len(having) > 1 and within not in having:
        choices = " or ".join(f"{assignment}/{name}" for assignment in having)
        raise UserError(f"Several lessons have a question {name}. Ask for {choices}.")
    assignment = within if within in having else having[0]
    assert assignment
    return assignment, next(q for q in bank_of(assignment).questions if q.name == name)


def climb(workspace: Workspace, assignment: str, question: Question) -> int:
    """Counts one more hint as seen, and returns how many are."""
    state, key = workspace.read_state(), f"{assignment}/{question.name}"
    state.hints_seen[key] = min(max(state.hints_seen.get(key, 0), 0) + 1, len(question.hints))
    workspace.write_state(state)
    return state.hints_seen[key]


def with_own_line(question: Question, failure: Failure | None) -> Question:
    """Where one edit would mend the learner's answer, the hints end with its line and that edit."""
    if failure is None or not failure.edit:
        return question
    lines = [f"Look at this line of yours: {failure.line}"] if failure.line else []
    edit = "\n".join(map(printable, failure.edit.splitlines()))
    return replace(question, hints=[*question.hints, *lines, f"Try this change:\n{edit}"])


def show_hints(question: Question, count: int, how_to_go_on: str, solution: str = "") -> None:
    """Prints the first hints. `solution` is how to ask for one, if not in a terminal."""
    hints = question.hints[:count]
    say(f"{question.name}: hint {len(hints)} of {len(question.hints)}", "bold")
    for number, hint in enumerate(hints, start=1):
        say(f"  {number}. " + hint.replace("\n", "\n     "), "" if number == len(hints) else "dim")
    if len(hints) < len(question.hints):
        say(f"For the next: {how_to_go_on}", "dim")
    else:
        solution = solution or f"logitlab solution {question.name}"
        say(f"No more hints. For a model answer: {solution}", "dim")
