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
from logitlab.kit.source.statements import Code, Statement, split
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
_NUMBERED_HEADING = re.compile(r"#+ ((\w+) \d+)\b(?!\.\d)")  # "## Exercise 3", but not "3.1"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook_files(
    bank: Bank, points: Mapping[str, float], time_factor: float, setup: SetUp, *, has_drills: bool
) -> dict[str, bytes]:
    """Return the student's notebook and otter's test files, by their paths in the handout."""
    lesson_cells, _ = _master_cells(bank, points, time_factor)
    cells = [new_raw_cell(_OTTER_CONFIG), *lesson_cells]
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


def supplied_questions(bank: Bank) -> list[str]:
    """Return the left-out questions whose answers the handout gives, as later cells need them."""
    if not bank.left_out:
        return []
    _, supplied = _master_cells(bank, {}, 1.0)
    return [question.name for question in bank.left_out if question.name in supplied]


def _master_cells(
    bank: Bank, points: Mapping[str, float], time_factor: float
) -> tuple[list[Any], set[str]]:
    """Return the cells for otter to make the handout from, and the questions that they supply.

    Each question gets its points and its check. One that is left out is dropped, unless a later
    cell needs its answer: then that is supplied.
    """
    lesson, questions = read_lesson(bank.folder), {q.name: q for q in bank.questions}
    cells, supplied = list(lesson.cells), set()
    for name, span in reversed(lesson.spans.items()):  # from the end, so that spans stay true
        own, later = _without_tests(cells[span.start : span.stop]), cells[span.stop :]
        if question := questions.get(name):
            points_line = _points_line(question, points.get(name, question.points), time_factor)
            cells[span.start : span.stop] = _question_cells(question, own, points_line)
        elif _is_needed_later(own, later):
            cells[span.start : span.stop] = _supplied_cells(name, own)
            supplied.add(name)
        else:
            del cells[span.start : span.stop]
    _renumber_headings(cells, lesson, set(questions))
    return cells, supplied


def _question_cells(question: Question, cells: list[Any], points_line: str) -> list[Any]:
    """Return a question's cells for otter, with its points under the prompt, and its check.

    `cells` run from its `# BEGIN QUESTION` to its `# END QUESTION`.
    """
    manual = "" if question.is_automatic else "\nmanual: true"
    cells[0] = new_raw_cell(f"# BEGIN QUESTION\nname: {json.dumps(question.name)}{manual}")
    markers = [at for at, cell in enumerate(cells) if at > 0 and marker_of(cell)]
    code = [at for at, cell in enumerate(cells) if cell.cell_type == "code"]
    # The answer starts at the first block. Without one, it starts at the first code cell, if any.
    has_block = len(markers) > 1
    answer_start = markers[0] if has_block else min(markers + code)
    prompt = cells[:answer_start]
    if prompt[-1].cell_type != "markdown":
        prompt.append(new_markdown_cell())
    prompt[-1].source = f"{prompt[-1].source}\n\n{points_line}".lstrip()
    answer = _answer_cells(cells[answer_start:-1], is_written=not question.is_automatic)
    return [*prompt, *answer, *_cells_after_answer(question), cells[-1]]


def _answer_cells(cells: list[Any], *, is_written: bool) -> list[Any]:
    """Return the cells in which a question is answered, in a form that otter takes.

    One solution block stays as it is. Anything else becomes one prompt block, without the
    solution's text, and with a place to type if the answer is written.
    """
    markers = [marker_of(cell) for cell in cells if marker_of(cell)]
    if markers == ["BEGIN SOLUTION", "END SOLUTION"]:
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
    if is_written and not shown:
        shown.append(new_markdown_cell(finding.PLACEHOLDER))
    return [new_raw_cell("# BEGIN PROMPT"), *shown, new_raw_cell("# END PROMPT")]


def _without_tests(cells: list[Any]) -> list[Any]:
    """Return the cells without any block of otter's tests, or its markers."""
    kept, in_tests = [], False
    for cell in cells:
        if marker_of(cell) == "BEGIN TESTS":
            in_tests = True
        if not in_tests:
            kept.append(cell)
        if marker_of(cell) == "END TESTS":
            in_tests = False
    return kept


def _is_needed_later(cells: list[Any], later: list[Any]) -> bool:
    """Return whether the code in `later` uses a name that the code in `cells` sets."""
    used = {name for statement in _statements_in(later) for name in statement.uses}
    return any(statement.binds & used for statement in _statements_in(cells))


def _statements_in(cells: list[Any]) -> list[Statement]:
    code = [Code("", cell.source) for cell in cells if cell.cell_type == "code"]
    return [statement for cell in code for statement in split(cell)]


def _supplied_cells(name: str, cells: list[Any]) -> list[Any]:
    """Return a left-out question as ordinary cells with its model answer, under a new heading."""
    kept = [cell for cell in cells if not marker_of(cell)]
    for above, cell in with_markers_above(cells):
        if above == "BEGIN SOLUTION" or has_marked_solution(cell.source):
            cell.metadata["tags"] = [*cell.metadata.get("tags", ()), SUPPLIED_ANSWER]
        is_code = cell.cell_type == "code"
        cell.source = without_markers(cell.source) if is_code else _HEADING.sub("", cell.source)
    return [new_markdown_cell(handout_text.SUPPLIED.format(name=name)), *kept]


def _renumber_headings(cells: list[Any], lesson: Lesson, kept: set[str]) -> None:
    """Close the gaps that left-out questions leave in headings such as "Exercise 3".

    References in the text follow. One to a left-out question becomes that question's name.
    """
    if len(kept) >= len(lesson.prompts):
        return
    renamed, counts = {}, Counter[str]()
    for name, prompt in lesson.prompts.items():
        if heading := _NUMBERED_HEADING.match(prompt):
            label, word = heading.groups()
            if name in kept:
                counts[word] += 1
                renamed[label] = f"{word} {counts[word]}"
            else:
                renamed[label] = f"`{name}`"
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\b\w+ \d+\b", lambda m: renamed.get(m[0], m[0]), cell.source)


def _points_line(question: Question, points: float, time_factor: float) -> str:
    """Return the line under a prompt: the points, and any terms such as a time limit.

    For a written question, the mark that starts its answer follows.
    """
    text = "1 point" if points == 1 else f"{points:g} points"
    if isinstance(question.judged_by, Rubric):
        return f"*{text}.*\n\n{finding.START.format(question.name)}"
    if terms := question.judged_by.slower(time_factor).terms():
        text += f"; {terms}"
    return f"*{text}.*"


def _cells_after_answer(question: Question) -> list[Any]:
    """Return the end mark of a written answer, or else the test that otter makes a check of."""
    if isinstance(question.judged_by, Rubric):
        return [new_markdown_cell(f"{finding.END}\n\n---")]
    test = new_code_cell(_PUBLIC_TEST.format(name=question.name))
    return [new_raw_cell("# BEGIN TESTS"), test, new_raw_cell("# END TESTS")]


def _add_opening_and_closing(path: Path, bank: Bank, setup: SetUp, has_drills: bool) -> None:
    """Rewrite otter's notebook at `path`, with our first two and last two cells.

    This also writes each question's edition into its check cell, and numbers the cells. A
    self-study workspace replaces the cell tagged `setup`, and drops those tagged `class-only`.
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
        new_markdown_cell(opening, metadata=_locked_metadata("class-only")),
        new_code_cell(_SET_UP, metadata=_locked_metadata("setup")),
        *notebook.cells,
        new_markdown_cell(handout_text.CLOSING, metadata=_locked_metadata("class-only")),
        new_code_cell("grader.export()", metadata={"deletable": False, "tags": ["class-only"]}),
    ]
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell["id"] = f"cell-{number}"  # random ids would make every build differ from the last
    nbformat.write(notebook, path)


def _locked_metadata(tag: str) -> dict[str, object]:
    return {"deletable": False, "editable": False, "tags": [tag]}
