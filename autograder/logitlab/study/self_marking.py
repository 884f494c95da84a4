"""Record a learner's marks for their own written answers, and which solutions they have seen."""

from collections.abc import Sequence

from logitlab.assignment.bank import Question
from logitlab.assignment.digests import digest
from logitlab.grading.own_code import without_handout_lines
from logitlab.grading.results import Result
from logitlab.kit.kinds.written import Rubric
from logitlab.study.checking import Checker
from logitlab.study.progress import read_lesson_state
from logitlab.study.terminal import say
from logitlab.study.workspace import SelfMark, State, Workspace
from logitlab.support.errors import UserError


def note_solution_seen(workspace: Workspace, assignment: str, question: Question) -> None:
    """Record the first sight of a model answer, unless the saved answer passes already."""
    key = f"{assignment}/{question.name}"
    if key in workspace.read_state().solutions_seen:
        return
    result = _saved_result(workspace, assignment)
    if not any(e.name == question.name and e.state == "passed" for e in result.exercises):
        state = workspace.read_state()
        state.solutions_seen[key] = _answer_digest(result, question.name)
        workspace.write_state(state)


def show_how_to_mark(example: str) -> None:
    """Print how to record one's own mark, with an example of the command."""
    say("\nTo record your mark, save the lesson and name the items that you meet, as in:", "dim")
    say(f"    {example}", "dim")


def mark_own_answer(
    workspace: Workspace | None, assignment: str, question: Question, met: Sequence[object]
) -> None:
    """Record the mark for the saved answer, from the numbers of the rubric's items that it meets.

    The items count from 1, and 0 means that it meets none.
    """
    if not isinstance(rubric := question.judged_by, Rubric):
        raise UserError(f"{question.name} is not a written question, so its check marks it.")
    if workspace is None:
        raise UserError("Marks are kept in a workspace. Go to yours, or run `logitlab start`.")
    points = dict(enumerate((points for points, _ in rubric.criteria), start=1))
    if not met or any(item not in [0, *points] for item in met):
        raise UserError(
            f"Name the rubric's items that your answer meets, from 1 to {len(points)}, or 0 for "
            f"none. They are listed with the solution to {question.name}."
        )
    if not (answer := _answer_digest(_saved_result(workspace, assignment), question.name)):
        raise UserError(f"The saved lesson has no answer to {question.name}. Write it, and save.")
    state = workspace.read_state()
    earned = sum(points[item] for item in points if item in met)
    mark = SelfMark(earned, sum(points.values()), answer)
    state.self_marks[f"{assignment}/{question.name}"] = mark
    workspace.write_state(state)
    say(f"{question.name}  {_in_words(mark)}")


def describe_written_answer(state: State, result: Result, name: str) -> str:
    """Return the words for a written answer that is not blank: its mark, or how to mark it."""
    key, answer = f"{result.assignment}/{name}", _answer_digest(result, name)
    mark = state.self_marks.get(key)
    if mark and mark.answer == answer:
        words = _in_words(mark)
    else:
        changed = "changed since you marked it, so " if mark else ""
        words = f"{changed}mark it yourself: logitlab solution {name}"
    if state.solutions_seen.get(key, answer) != answer:
        words += "  (saved after you saw the solution)"
    return words


def passed_after_solution(state: State, result: Result) -> list[str]:
    """Return the exercises that pass, but did not when the learner saw their solution."""
    passed = (exercise.name for exercise in result.exercises if exercise.state == "passed")
    return [name for name in passed if f"{result.assignment}/{name}" in state.solutions_seen]


def _in_words(mark: SelfMark) -> str:
    return f"{mark.earned:g} / {mark.possible:g}, self-marked"


def _saved_result(workspace: Workspace, assignment: str) -> Result:
    """Grade the lesson as it is saved. A missing lesson gives an empty result."""
    with Checker() as checker:
        return read_lesson_state(workspace, checker, assignment).result or Result(assignment)


def _answer_digest(result: Result, name: str) -> str:
    """Return a digest of a written answer's words, or "" if it is blank.

    A `grader.solution` cell below the answer is left out.
    """
    words = without_handout_lines(result.written.get(name) or "").split()
    return digest(*words) if words else ""
