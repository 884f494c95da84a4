"""Make the notebook that a page shows: the handout's cells, with the outputs that may be shown."""

import re
from collections import defaultdict, deque
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from logitlab.assignment.bank import Bank
from logitlab.build.handout.files import handout_files
from logitlab.build.handout.notebook import SUPPLIED_ANSWER, supplied_questions
from logitlab.build.lesson import read_lesson
from logitlab.hosts.release import bank_for_course, try_out_handout
from logitlab.kit.written import finding
from logitlab.render.pieces import Lifted
from logitlab.sheets.course_settings import policy_for
from logitlab.site.plan import plan_steps
from logitlab.site.running import run_steps

_NOTES = {  # shown in place of an output, by `Step.output_status`
    "needs answers": "No output is shown, since this cell needs your own answers or data.",
    "left out": "This cell's output is left out here.",
}
_SUPPLIED = "*The handout gives this answer. It is not shown here.*"
_TAGS_OF_LIVE_CELLS = {"class-only", "setup"}
_CHECK_CELL = re.compile(r"(?:grader\.\w+\(.*\s*|#.*\s*)+")  # only `grader` calls and comments


def public_notebook(assignment: str, config: Path | None) -> tuple[Bank, Any]:
    """Return the assignment's bank, and the notebook that its page shows.

    Raise `UserError` if the handout fails the trial that `release` makes. A code cell whose output
    is withheld may have a `note` in its metadata, to show in its place.
    """
    policy = policy_for(assignment, config)
    rules = policy.for_assignment(assignment)
    whole = bank_for_course(assignment, policy, config, seed=0)  # no page shows a case
    bank = whole.with_settings(rules.settings.leave_out, rules.settings.any_edition)
    points, time_factor = rules.max_points(bank.points), policy.limits.time_factor
    handout = handout_files(bank, points, time_factor, in_clone=True)[f"{assignment}.ipynb"]
    try_out_handout(bank, policy, handout)

    handout_cells = nbformat.reads(handout.decode(), as_version=4).cells
    cells = [cell for cell in map(_cell_for_page, handout_cells) if cell]
    _add_outputs([cell for cell in cells if cell.cell_type == "code"], bank)
    return bank, new_notebook(cells=cells)


def _add_outputs(code: list[Any], bank: Bank) -> None:
    """Run the lesson, and give each of the page's code cells its outputs and its note."""
    supplied = supplied_questions(bank)
    dropped = [question.name for question in bank.left_out if question.name not in supplied]
    steps = plan_steps(read_lesson(bank.folder), bank, {cell.source for cell in code}, dropped)
    # A step finds its cell by the source. Cells with the same source are taken in order.
    by_source = defaultdict[str, deque[Any]](deque)
    for cell in code:
        by_source[cell.source].append(cell)
    for step, outputs in zip(steps, run_steps(steps, bank), strict=True):
        if by_source[step.stub]:
            cell = by_source[step.stub].popleft()
            cell.outputs = outputs
            cell.metadata["note"] = _NOTES.get(step.output_status, "")


def _cell_for_page(cell: Any) -> Any:
    """Return a copy of a handout's cell for reading, or None if only a live notebook needs it."""
    tags, source = set(cell.metadata.get("tags", ())), cell.source.strip()
    if SUPPLIED_ANSWER in tags:
        return new_markdown_cell(_SUPPLIED)
    if tags & _TAGS_OF_LIVE_CELLS or not source or cell.cell_type == "raw":
        return None
    if cell.cell_type == "code":
        is_check = source.startswith("grader.") and _CHECK_CELL.fullmatch(source)
        return None if is_check else new_code_cell(source)
    source = cell.source.replace(f"{finding.END}\n\n---", "").replace(finding.PLACEHOLDER, "")
    source = _without_comments(source).strip("\n")
    return new_markdown_cell(source, attachments=cell.get("attachments", {})) if source else None


def _without_comments(markdown: str) -> str:
    """Return the Markdown without its HTML comments."""
    lifted = Lifted(markdown)

    def text_unless_comment(word: re.Match[str]) -> str:
        return "" if lifted.piece(word).kind == "comment" else lifted.piece(word).typed

    return lifted.stand_in.sub(text_unless_comment, lifted.text)
