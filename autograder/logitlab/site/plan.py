"""Decide which of a lesson's code is run for the site, and whose output is shown.

Of the model answers, only the functions that questions ask for are ever run. No value, key or
student id reaches the kernel, so no output can give one away, even where this analysis of the
names misses a dependence.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from otter.assign.solutions import remove_ignored_lines, replace_solutions

from logitlab.assignment.bank import Bank, Question
from logitlab.build.lesson import FAILS, Lesson, with_markers_above
from logitlab.kit.kinds import Automatic
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code, Statement, split
from logitlab.kit.written.cells import IGNORED

NO_OUTPUT = "remove-output"  # Jupyter Book's tag for a cell whose output is not to be shown

# Only a "shown" output reaches the page. An "exercise" is a cell for the student to complete, and
# "needs answers" one that depends on such a cell. "left out" is by a tag, or for showing a path.
OutputStatus = Literal["shown", "exercise", "needs answers", "left out"]


@dataclass
class Step:
    """One code cell of the lesson."""

    place: str  # such as "cell 12", for messages
    solved: str  # its source with the model answers
    stub: str  # its source in the handout
    output_status: OutputStatus
    may_fail: bool = False  # it shows an error on purpose
    to_run: list[str] = field(default_factory=list)  # the pieces of code that the kernel gets


def plan_steps(
    lesson: Lesson, bank: Bank, handout: Collection[str], dropped: list[str]
) -> list[Step]:
    """Return a step for each code cell of the lesson, in order.

    `handout` has the source of the page's code cells, and `dropped` the questions that it lacks.
    """
    steps, kernel = [], _KernelContents()
    for place, cell, question, is_answer in _code_cells(lesson, bank, dropped):
        tags, stub = cell.metadata.get("tags", ()), _handout_source(cell.source)
        if IGNORED in tags:
            steps.append(Step(place, "", stub, "left out"))
            continue
        given = {s.code.source for s in split(Code(place, stub))} if stub in handout else set()
        statements = split(Code(place, cell.source))
        functions, values = _names_asked_for(question, lesson)
        to_run = _choose_code_to_run(statements, given, functions, values, kernel)
        status: OutputStatus
        if is_answer or any(s.code.source not in given for s in statements):
            status = "exercise"
        elif len(to_run) < len(statements):
            status = "needs answers"
        elif NO_OUTPUT in tags:
            status = "left out"
        else:
            status, to_run = "shown", [stub]  # in one piece, so that it prints as the cell does
        steps.append(Step(place, cell.source, stub, status, FAILS in tags, to_run))
    return steps


def _choose_code_to_run(
    statements: Sequence[Statement],
    given: set[str],
    functions: set[str],
    values: set[str],
    kernel: "_KernelContents",
) -> list[str]:
    """Return those of a cell's statements that may be run, and note each choice in `kernel`.

    `given` has the source of those that students get. `functions` and `values` are the names that
    the cell's question asks for.
    """
    to_run = []
    for statement in statements:
        source = statement.code.source
        is_given = source in given and not statement.binds & values
        is_model_function = bool(functions) and _only_defines(statement, functions)
        if (is_given or is_model_function) and not kernel.lacks_something_for(statement):
            kernel.note_run(statement)
            to_run.append(source if is_given else _hide_source(source))
        else:
            kernel.note_skipped(statement)
    return to_run


class _KernelContents:
    """Tracks which names the kernel will hold, as each statement is run or skipped."""

    def __init__(self) -> None:
        self._run: list[Code] = []
        self._variables: set[str] = set()
        self._lacking = {"grader"}  # names that are unset, or not as in the solved lesson

    def lacks_something_for(self, statement: Statement) -> bool:
        """Return whether the statement may depend on one that was skipped."""
        needs = Program(self._run).needs(statement.uses)
        if needs.names & self._lacking:
            return True
        may_use_any_name = any(s.uses_unknown_names for s in [statement, *needs.statements])
        return may_use_any_name and self._lacking != {"grader"}

    def note_run(self, statement: Statement) -> None:
        """Record that the statement is run, so that the names it sets are there."""
        self._run.append(statement.code)
        self._variables |= statement.variables
        self._lacking -= statement.binds

    def note_skipped(self, statement: Statement) -> None:
        """Record that the statement is skipped, so that what it sets or changes is lacking."""
        changed = statement.changes & self._variables
        self._lacking |= statement.binds | statement.variables | changed


def _code_cells(
    lesson: Lesson, bank: Bank, dropped: list[str]
) -> Iterator[tuple[str, Any, Question | None, bool]]:
    """Yield each code cell's place, the cell, its question, and whether it is for an answer.

    otter's tests and the `dropped` questions are left out.
    """
    questions = {question.name: question for question in [*bank.questions, *bank.left_out]}
    positions = {id(cell): at for at, cell in enumerate(lesson.cells)}
    for above, cell in with_markers_above(lesson.cells):
        at = positions[id(cell)]
        name = next((name for name, span in lesson.spans.items() if at in span), "")
        if cell.cell_type == "code" and above != "BEGIN TESTS" and name not in dropped:
            is_answer = above in ("BEGIN SOLUTION", "BEGIN PROMPT")
            yield f"cell {at + 1}", cell, questions.get(name), is_answer


def _handout_source(source: str) -> str:
    """Return what otter leaves of a cell's source in the handout."""
    lines = replace_solutions(remove_ignored_lines(source.split("\n")), "python")
    return "\n".join(lines).strip()


def _names_asked_for(question: Question | None, lesson: Lesson) -> tuple[set[str], set[str]]:
    """Return the names of the functions, and of the values, that a question asks for.

    At least one of the two sets is empty.
    """
    if question is None or not isinstance(question.judged_by, Automatic):
        return set(), set()
    names = set(question.judged_by.answer_names(question.name))
    model = [s for code in lesson.solution_code(question.name) for s in split(Code("", code))]
    defined = {name for s in model if s.is_definition for name in s.binds}
    # otter's tests do not say what they ask for. A function beside a value may well compute it.
    if question.is_function or names <= defined:
        return names, set()
    return set(), names


def _only_defines(statement: Statement, functions: set[str]) -> bool:
    """Return whether the statement makes one of these functions, a helper or an import."""
    return statement.is_definition or bool(statement.imports or statement.binds & functions)


def _hide_source(source: str) -> str:
    """Return code that runs `source` so that no traceback, warning or `inspect` can quote it."""
    return f"exec(compile({source!r}, '<answer>', 'exec'))"
