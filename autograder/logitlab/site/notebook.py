"""Make the notebook that a page shows: the handout's cells, with the outputs that may be shown."""

import re
from collections import defaultdict, deque
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from logitlab.assignment import handout_text
from logitlab.assignment.bank import Bank
from logitlab.build.handout.files import handout_files
from logitlab.build.handout.notebook import SUPPLIED_ANSWER
from logitlab.build.lesson import read_lesson
from logitlab.hosts.release import bank_that_fits, refuse_unsound
from logitlab.kit.written import finding
from logitlab.render.pieces import Lifted
from logitlab.sheets.course_settings import policy_for
from logitlab.site.plan import plan
from logitlab.site.running import outputs_of

_NOTES = {
    "needs answers": "No output is shown, since this cell needs your own answers or data.",
    "left out": "This cell's output is left out here.",
}
_SUPPLIED = "*The handout gives this answer. It is not shown here.*"
_LIVE_ONLY = {"class-only", "setup"}
_CHECK_CELL = re.compile(r"(?:grader\.\w+\(.*\s*|#.*\s*)+")


def public_notebook(assignment: str, config: Path | None) -> tuple[Bank, Any]:
    """Refuses what `release` refuses. A cell has a `note` in its metadata in place of output."""
    policy = policy_for(assignment, config)
    rules = policy.for_assignment(assignment)
    whole = bank_that_fits(assignment, policy, config, seed=0)  # no page shows a case
    bank = whole.as_set(rules.settings.leave_out, rules.settings.any_edition)
    points, time_factor = rules.max_points(bank.points), policy.limits.time_factor
    handout = handout_files(bank, points, time_factor, in_clone=True)[f"{assignment}.ipynb"]
    refuse_unsound(bank, policy, handout)

    cells = [*filter(None, map(_for_reading, nbformat.reads(handout.decode(), 4).cells))]
    code = [cell for cell in cells if cell.cell_type == "code"]
    text = "".join(cell.source for cell in cells)
    left_out = [question.name for question in bank.left_out]
    dropped = [name for name in left_out if handout_text.SUPPLIED.format(name=name) not in text]
    steps = plan(read_lesson(bank.folder), bank, {cell.source for cell in code}, dropped)
    by_source = defaultdict[str, deque[Any]](deque)
    for cell in code:
        by_source[cell.source].append(cell)
    for step, outputs in zip(steps, outputs_of(steps, bank), strict=True):
        if by_source[step.stub]:
            cell = by_source[step.stub].popleft()
            cell.outputs, cell.metadata["note"] = outputs, _NOTES.get(step.fate, "")
    return bank, new_notebook(cells=cells)


def _for_reading(cell: Any) -> Any:
    """A bare copy of a handout's cell, or None if it only serves a live notebook."""
    tags, source = set(cell.metadata.get("tags", ())), cell.source.strip()
    if SUPPLIED_ANSWER in tags:
        return new_markdown_cell(_SUPPLIED)
    if tags & _LIVE_ONLY or not source or cell.cell_type == "raw":
        return None
    if cell.cell_type == "code":
        is_check = source.startswith("grader.") and _CHECK_CELL.fullmatch(source)
        return None if is_check else new_code_cell(source)
    source = cell.source.replace(f"{finding.END}\n\n---", "").replace(finding.PLACEHOLDER, "")
    source = _without_comments(source).strip("\n")
    return new_markdown_cell(source, attachments=cell.get("attachments", {})) if source else None


def _without_comments(markdown: str) -> str:
    lifted = Lifted(markdown)

    def typed(word: re.Match[str]) -> str:
        return "" if lifted.piece(word).kind == "comment" else lifted.piece(word).typed

    return lifted.word.sub(typed, lifted.text)
