"""Grade the one submission in Gradescope's folder layout, which otter shares."""

import textwrap
import time
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import json

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, read_bank
from logitlab.grading.grader import SubmissionGrader
from logitlab.grading.results import Result
from logitlab.hosts import bundle
from logitlab.hosts.metadata import Metadata, apply_rules, read_metadata
from logitlab.hosts.otter_results import pickled_for_otter
from logitlab.intake import read_student_folder
from logitlab.kit.plain_data.printing import printable
from logitlab.policy import Rules
from logitlab.policy.holds import describe
from logitlab.render.gradescope import gradescope_results, not_graded
from logitlab.sandbox.pool import Sandbox
from logitlab.sandbox.probe import require_confinement
from logitlab.support.files import write_atomically

# Grading stops shortly before Gradescope would, since its own timeout discards every score.
SECONDS_FOR_ALL = 550  # of its default 600, for each unit of `time_factor`
MAX_SECONDS = 2350  # of the 40 minutes that it allows at most


def seconds_for_all(time_factor: float) -> float:
    """Return how long the grading of one submission may take, by the clock."""
    return min(SECONDS_FOR_ALL * max(1, time_factor), MAX_SECONDS)


def run(root: Path, also_private: Sequence[Path] = ()) -> None:
    """Grade `root`/submission, and write results.json and results.pkl into `root`/results.

    An error of the grader becomes a result that says so. `also_private` names more paths that
    student code must not read.
    """
    try:
        results = _grade(root, also_private)
    except Exception:
        results = not_graded(traceback.format_exc())
    write_atomically(root / "results" / "results.json", json.format(json.encode(results)))
    write_atomically(root / "results" / "results.pkl", pickled_for_otter(results))


def _grade(root: Path, also_private: Sequence[Path]) -> dict[str, Any]:
    """Grade the submission in a confining sandbox, and return results.json's contents."""
    settings = json.decode((root / "source" / bundle.SETTINGS).read_bytes(), type=bundle.Settings)
    bank = read_bank(root / "source" / bundle.BANK, root / "source" / bundle.SNAPSHOT)
    rules, limits = settings.policy.for_assignment(bank.assignment), settings.policy.limits
    bank = bank.with_settings(rules.settings.leave_out, rules.settings.any_edition)
    private = [*_close_to_other_users(root), *paths.answer_folders(), *also_private]
    with Sandbox(
        private=private,
        must_confine=True,
        memory_mb=limits.memory_mb,
        deadline=time.monotonic() + seconds_for_all(limits.time_factor),
    ) as sandbox:
        require_confinement(sandbox)
        document = read_student_folder(root / "submission", bank.assignment, settings.names)
        result = SubmissionGrader(bank, sandbox, limits.time_factor).grade(document)
    return _final_results(result, bank, rules, read_metadata(root / "submission_metadata.json"))


def _close_to_other_users(root: Path) -> list[Path]:
    """Take other users' rights away from everything directly in `root`, and return those paths.

    Without Landlock, children run as `nobody`, and only file modes keep them out.
    """
    private = [path for path in root.iterdir() if path.exists()]
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    return private


def _final_results(result: Result, bank: Bank, rules: Rules, metadata: Metadata) -> dict[str, Any]:
    """Apply course.toml, print the notes for staff, and return results.json's contents."""
    scores = {exercise.name: exercise.fraction for exercise in result.exercises}
    grade, doubts = apply_rules(rules, metadata, scores, bundle.autograded_points(bank))
    results = gradescope_results(result, grade.points, grade.max_points)
    remarks = [describe([hold]) for hold in doubts]
    if percent := grade.percent_off:
        days = "1 day" if grade.days_late == 1 else f"{grade.days_late} days"
        results["output"] += f"\nHanded in {days} late, which costs {percent:g}% of the points."
        results["score"] = grade.total
        remarks.append(f"Late: {percent:g}% is off the autograded points, but no written mark.")
    elif rules.late.percent_per_day and rules.settings.due and not metadata.created_at:
        remarks.append("No hand-in time could be read, so the work counts as on time.")
    if result.identity:
        remarks.append(f"The data were picked by the id {result.identity!r}. Is it this student's?")
    print(*_notes_for_staff(result, remarks), *_marking_guides(result, bank, rules), sep="\n\n")
    return results


def _notes_for_staff(result: Result, remarks: list[str]) -> Iterator[str]:
    """Yield what staff should look at.

    It is printed, since only staff see the output, and a hidden entry in results.json would hide
    the student's total.
    """
    for exercise in result.exercises:
        if exercise.concern:
            code = f"\n{_quote_student_text(exercise.dispute.code)}" if exercise.dispute else ""
            yield f"Needs a human: {exercise.concern}{code}"
    yield from (f"Needs a human: {printable(remark)}" for remark in result.remarks)
    yield from (f"For staff: {printable(remark)}" for remark in remarks)


def _marking_guides(result: Result, bank: Bank, rules: Rules) -> Iterator[str]:
    """Yield the rubric and the student's answer for each written question."""
    for name, rubric in bank.rubrics.items():
        worth = rules.settings.points.get(name, bank.points[name])
        written = result.answers.get(name)
        answer = _quote_student_text(written.text if written and written.text else "(none)")
        yield "\n".join([f"Marking {name}. Rubric:", *rubric.lines(worth), "Answer:", answer])


def _quote_student_text(typed: str) -> str:
    """Indent the text and blank its control codes, so that it cannot pass for the grader's."""
    kept = "".join(c if c.isprintable() or c == "\n" else " " for c in typed)
    return textwrap.indent(kept, "    ")
