"""Decide which of a lesson's code is run for the site, and whose output is shown.

Of the model answers, only the functions that questions ask for are ever run. No value, key or
student id reaches the kernel, so a dependence that names do not show cannot give one away.
"""

from collections.abc import Collection, Iterator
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

Fate = Literal["shown", "exercise", "needs answers", "left out"]


@dataclass
class Step:
    """One code cell of the lesson."""

    place: str
    solved: str  # its source with the model answers
    stub: str  # its source in the handout
    fate: Fate  # of its output
    may_fail: bool = False
    to_run: list[str] = field(default_factory=list)


def plan(lesson: Lesson, bank: Bank, handout: Collection[str], dropped: list[str]) -> list[Step]:
    """A step for each code cell, in order.

    `handout` has the source of the page's code cells, and `dropped` the questions that it lacks.
    """
    steps, known = [], _Known()
    for place, cell, question, is_answer in _code_cells(lesson, bank, dropped):
        tags, stub = cell.metadata.get("tags", ()), _stub(cell.source)
        if IGNORED in tags:
            steps.append(Step(place, "", stub, "left out"))
            continue
        step = Step(place, cell.source, stub, "shown", may_fail=FAILS in tags)
        given = {s.code.source for s in split(Code(place, stub))} if stub in handout else set()
        statements = split(Code(place, cell.source))
        functions, values = _asked_for(question, lesson)
        for statement in statements:
            source = statement.code.source
            is_given = source in given and not statement.binds & values
            is_model_function = bool(functions) and _only_defines(statement, functions)
            if not (is_given or is_model_function) or known.lacks_something_for(statement):
                known.skip(statement)
            else:
                known.run(statement)
                step.to_run.append(source if is_given else _without_source(source))
        if is_answer or any(s.code.source not in given for s in statements):
            step.fate = "exercise"
        elif len(step.to_run) < len(statements):
            step.fate = "needs answers"
        elif NO_OUTPUT in tags:
            step.fate = "left out"
        else:
            step.to_run = [stub]
        steps.append(step)
    return steps


class _Known:
    """What the kernel will hold, as the statements go by."""

    def __init__(self) -> None:
        self._run: list[Code] = []
        self._variables: set[str] = set()
        self._lacking = {"grader"}  # names that are unset, or not as in the solved lesson

    def lacks_something_for(self, statement: Statement) -> bool:
        """Whether it leans on a statement that was skipped."""
        needs = Program(self._run).needs(statement.uses)
        is_unseen = any(s.uses_unseen for s in [statement, *needs.statements])
        return bool(needs.names & self._lacking) or (is_unseen and self._lacking != {"grader"})

    def run(self, statement: Statement) -> None:
        self._run.append(statement.code)
        self._variables |= statement.variables
        self._lacking -= statement.binds

    def skip(self, statement: Statement) -> None:
        changed = statement.changes & self._variables
        self._lacking |= statement.binds | statement.variables | changed


def _code_cells(
    lesson: Lesson, bank: Bank, dropped: list[str]
) -> Iterator[tuple[str, Any, Question | None, bool]]:
    """Each cell but the tests, with its place, its question and whether it is for an answer."""
    questions = {question.name: question for question in [*bank.questions, *bank.left_out]}
    positions = {id(cell): at for at, cell in enumerate(lesson.cells)}
    for above, cell in with_markers_above(lesson.cells):
        at = positions[id(cell)]
        name = next((name for name, span in lesson.spans.items() if at in span), "")
        if cell.cell_type == "code" and above != "BEGIN TESTS" and name not in dropped:
            is_answer = above in ("BEGIN SOLUTION", "BEGIN PROMPT")
            yield f"cell {at + 1}", cell, questions.get(name), is_answer


def _stub(source: str) -> str:
    """What otter leaves of a cell."""
    lines = replace_solutions(remove_ignored_lines(source.split("\n")), "python")
    return "\n".join(lines).strip()


def _asked_for(question: Question | None, lesson: Lesson) -> tuple[set[str], set[str]]:
    """The names of the functions and of the values that a question asks for. One set is empty."""
    if question is None or not isinstance(question.judged_by, Automatic):
        return set(), set()
    names = set(question.judged_by.answer_names(question.name))
    model = [s for code in lesson.solution_code(question.name) for s in split(Code("", code))]
    defined = {name for s in model if s.is_definition for name in s.binds}
    # otter's tests do not say what they ask for. A function beside a value may well compute it.
    return (names, set()) if question.is_function or names <= defined else (set(), names)


def _only_defines(statement: Statement, functions: set[str]) -> bool:
    """Whether it makes one of these functions, or a helper or an import for them."""
    return statement.is_definition or bool(statement.imports or statement.binds & functions)


def _without_source(source: str) -> str:
    """The same, run so that no traceback, warning or `inspect` can quote it."""
    return f"exec(compile({source!r}, '<answer>', 'exec'))"
