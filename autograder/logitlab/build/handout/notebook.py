"""Turn a lesson into the student's notebook and its test files, through otter assign."""

import json
import locale
import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from otter.assign import main as otter_assign

from logitlab.assignment import editions, handout_text, paths
from logitlab.assignment.bank import Bank, Question
from logitlab.build.handout.setup import SetUp
from logitlab.build.lesson import (
    Lesson,
    has_marked_solution,
    marker_of,
    read_lesson,
    with_markers_above,
    without_markers,
)
from logitlab.kit.kinds.written import Rubric
from logitlab.kit.source.statements import Code, split
from logitlab.kit.written import finding
from logitlab.support.errors import UserError
from logitlab.support.files import files_in

SUPPLIED_ANSWER = "supplied-answer"  # the tag of a cell that holds a left-out question's answer

_OTTER_CONFIG = """\
# ASSIGNMENT CONFIG
init_cell: false
export_cell: false
generate: false
run_tests: false
suppress_no_tests_warning: true
strip_solutions_from_all_cells: true
tests: {files: true, ok_format: false}"""

_PUBLIC_TEST = """\
def test_{name}(env):
    import labkit.notebook

    labkit.notebook.require("{name}", env)"""

_OPENING = """\
**Before you start.** {keep}. {steps} Run the cell below whenever you start or restart the kernel. \
To run a cell, click in it and press Shift+Enter.

- {libraries} Each exercise names any routine that it rules out.
- Add cells as you like. The grader runs them from the top, as Run All does, except that lines \
which start with `!` do nothing.
- The `grader.check` cell under a question tries a few public cases. Your grade also rests on \
hidden ones.{drills}

{on_colab}

{edition}"""

_DRILLS = """
- To practise on fresh problems, run `grader.drill()` in a new cell. That is never graded."""

_SET_UP = """\
import labkit.notebook

grader = labkit.notebook.Grader()"""

_HEADING = re.compile(r"\A#+ .*\s*")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook_files(
    bank: Bank, points: Mapping[str, float], time_factor: float, setup: SetUp, *, has_drills: bool
) -> dict[str, bytes]:
    """The student's notebook and otter's test files, by their paths in the handout."""
    cells = [new_raw_cell(_OTTER_CONFIG), *_assigned_cells(bank, points, time_factor)]
    with tempfile.TemporaryDirectory() as scratch:
        master, student = Path(scratch, f"{bank.assignment}.ipynb"), Path(scratch, "dist/student")
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": _KERNEL}), master)
        try:
            otter_assign(str(master), str(student.parent), no_run_tests=True, no_pdfs=True)
        except Exception as error:  # otter has no error type of its own for a malformed master
            raise UserError(f"otter cannot read {bank.folder / paths.LESSON}: {error}") from error
        _add_opening_and_closing(student / master.name, bank, setup, has_drills)
        # nbformat writes the system's line ends. otter's tests also have the system's encoding.
        for test in student.glob("tests/*.py"):
            test.write_bytes(test.read_text(locale.getpreferredencoding(False)).encode())
        return {name: data.replace(b"\r\n", b"\n") for name, data in files_in(student).items()}


def _assigned_cells(bank: Bank, points: Mapping[str, float], time_factor: float) -> list[Any]:
    """The lesson's cells, with each question's points and check, less the questions left out."""
    lesson, questions = read_lesson(bank.folder), {q.name: q for q in bank.questions}
    cells = list(lesson.cells)
    for name, span in reversed(lesson.spans.items()):
        own, later = _without_tests(cells[span.start : span.stop]), cells[span.stop :]
        if question := questions.get(name):
            points_line = _points_line(question, points.get(name, question.points), time_factor)
            cells[span.start : span.stop] = _question_cells(question, own, points_line)
        else:
            cells[span.start : span.stop] = _left_out_cells(name, own, later)
    _renumber(cells, lesson, set(questions))
    return cells


def _question_cells(question: Question, cells: list[Any], points_line: str) -> list[Any]:
    manual = "" if question.is_automatic else "\nmanual: true"
    cells[0] = new_raw_cell(f"# BEGIN QUESTION\nname: {json.dumps(question.name)}{manual}")
    blocks = [at for at, cell in enumerate(cells) if at and marker_of(cell)]
    code = [at for at, cell in enumerate(cells) if cell.cell_type == "code"]
    at = blocks[0] if len(blocks) > 1 else min(blocks + code)  # where the answer starts
    prompt = (
        cells[:at] if cells[at - 1].cell_type == "markdown" else [*cells[:at], new_markdown_cell()]
    )
    prompt[-1].source = f"{prompt[-1].source}\n\n{points_line}".lstrip()
    answer = _answer_cells(cells[at:-1], is_written=not question.is_automatic)
    return [*prompt, *answer, *_after_answer(question), cells[-1]]


def _answer_cells(cells: list[Any], *, is_written: bool) -> list[Any]:
    """otter takes one solution block as it is. Anything else becomes one prompt block."""
    if [marker for cell in cells if (marker := marker_of(cell))] == [
        "BEGIN SOLUTION",
        "END SOLUTION",
    ]:
        return cells
    inside = list(with_markers_above(cells))
    has_place = any(above == "BEGIN PROMPT" and c.cell_type == "markdown" for above, c in inside)
    shown = []
    for above, cell in inside:
        if above != "BEGIN SOLUTION" or cell.cell_type != "markdown":
            shown.append(cell)
        elif is_written and not has_place:
            shown.append(new_markdown_cell(finding.PLACEHOLDER))
            has_place = True
    shown = shown or ([new_markdown_cell(finding.PLACEHOLDER)] if is_written else [])
    return [new_raw_cell("# BEGIN PROMPT"), *shown, new_raw_cell("# END PROMPT")]


def _without_tests(cells: list[Any]) -> list[Any]:
    kept, in_tests = [], False
    for cell in cells:
        in_tests = in_tests or marker_of(cell) == "BEGIN TESTS"
        if not in_tests:
            kept.append(cell)
        in_tests = in_tests and marker_of(cell) != "END TESTS"
    return kept


def _left_out_cells(name: str, cells: list[Any], later: list[Any]) -> list[Any]:
    """A question that is left out comes with its model answer if a later cell needs that."""

    def statements(cells: list[Any]) -> list[Any]:
        return [s for c in cells if c.cell_type == "code" for s in split(Code("", c.source))]

    used = {name for statement in statements(later) for name in statement.uses}
    if not any(statement.binds & used for statement in statements(cells)):
        return []
    kept = [cell for cell in cells if not marker_of(cell)]
    for above, cell in with_markers_above(cells):
        if above == "BEGIN SOLUTION" or has_marked_solution(cell.source):
            cell.metadata["tags"] = [*cell.metadata.get("tags", ()), SUPPLIED_ANSWER]
        is_code = cell.cell_type == "code"
        cell.source = without_markers(cell.source) if is_code else _HEADING.sub("", cell.source)
    return [new_markdown_cell(handout_text.SUPPLIED.format(name=name)), *kept]


def _renumber(cells: list[Any], lesson: Lesson, kept: set[str]) -> None:
    """Headings such as "Exercise 3" count on without gaps, and references to them follow."""
    renamed, counts = {}, Counter[str]()
    for name, prompt in lesson.prompts.items():
        if numbered := re.match(r"#+ ((\w+) \d+)\b(?!\.\d)", prompt):
            counts[numbered[2]] += name in kept
            new = f"{numbered[2]} {counts[numbered[2]]}"
            renamed[numbered[1]] = new if name in kept else f"`{name}`"
    for cell in cells if len(kept) < len(lesson.prompts) else ():
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\b\w+ \d+\b", lambda m: renamed.get(m[0], m[0]), cell.source)


def _points_line(question: Question, points: float, time_factor: float) -> str:
    text = f"{points:g} point{'s' * (points != 1)}"
    if isinstance(question.judged_by, Rubric):
        return f"*{text}.*\n\n{finding.START.format(question.name)}"
    if terms := question.judged_by.slower(time_factor).terms():
        text += f"; {terms}"
    return f"*{text}.*"


def _after_answer(question: Question) -> list[Any]:
    if isinstance(question.judged_by, Rubric):
        return [new_markdown_cell(f"{finding.END}\n\n---")]
    test = new_code_cell(_PUBLIC_TEST.format(name=question.name))
    return [new_raw_cell("# BEGIN TESTS"), test, new_raw_cell("# END TESTS")]


def _add_opening_and_closing(path: Path, bank: Bank, setup: SetUp, has_drills: bool) -> None:
    """Also writes each question's edition into its check cell, and numbers the cells.

    A self-study workspace replaces the cell tagged `setup`, and drops those tagged `class-only`.
    """
    notebook = nbformat.read(path, as_version=4)
    opening = _OPENING.format(
        keep=editions.IN_EVERY_HANDOUT,
        libraries=bank.libraries.rule,
        drills=_DRILLS if has_drills else "",
        steps=setup.steps,
        on_colab=setup.on_colab,
        edition=editions.comment(bank),
    )
    checks = {f'grader.check("{q.name}")': q.edition for q in bank.questions}
    for cell in notebook.cells:
        if cell.source in checks:
            cell.source += editions.BESIDE_A_CHECK + checks[cell.source]
            cell.source += handout_text.UNDER_A_CHECK
    notebook.cells = [
        new_markdown_cell(opening, metadata=_locked("class-only")),
        new_code_cell(_SET_UP, metadata=_locked("setup")),
        *notebook.cells,
        new_markdown_cell(handout_text.CLOSING, metadata=_locked("class-only")),
        new_code_cell("grader.export()", metadata={"deletable": False, "tags": ["class-only"]}),
    ]
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell["id"] = f"cell-{number}"  # random ids would make every build differ from the last
    nbformat.write(notebook, path)


def _locked(tag: str) -> dict[str, object]:
    return {"deletable": False, "editable": False, "tags": [tag]}
