"""Grade the one submission in Gradescope's folder layout, which otter shares."""

import shutil
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import json

from logitlab import paths
from logitlab.bank import Bank, Rubric, read_bank
from logitlab.files import write_atomically
from logitlab.grading.grader import Grader
from logitlab.grading.results import Result
from logitlab.hosts import bundle
from logitlab.hosts.deadline import TimedSandbox
from logitlab.hosts.metadata import Metadata, apply_rules, read_metadata
from logitlab.hosts.otter_results import pickled_for_otter
from logitlab.intake import read_student_folder
from logitlab.policy import Rules
from logitlab.render.gradescope import gradescope_results, not_graded, staff_entry
from logitlab.sandbox.probe import require_confinement


def run(root: Path, also_private: Sequence[Path] = ()) -> None:
    try:
        results = _grade(root, also_private)
    except Exception:
        results = not_graded(traceback.format_exc())
    write_atomically(root / "results" / "results.json", json.format(json.encode(results)))
    write_atomically(root / "results" / "results.pkl", pickled_for_otter(results))


def _grade(root: Path, also_private: Sequence[Path]) -> dict[str, Any]:
    settings = json.decode((root / "source" / bundle.SETTINGS).read_bytes(), type=bundle.Settings)
    bank, limits = read_bank(root / "source" / bundle.BANK), settings.policy.limits
    handout = root / "handout"
    private = [*_close_all_but(handout), *paths.answer_folders(), *also_private]
    _open_copy(root / "source" / bundle.HANDOUT, handout)
    with TimedSandbox(handout, private, limits) as sandbox:
        require_confinement(sandbox)
        document = read_student_folder(root / "submission", bank.assignment, settings.names)
        result = Grader(bank, sandbox, limits.time_factor).grade(document)
    rules = settings.policy.for_assignment(bank.assignment)
    return _results(result, bank, rules, read_metadata(root / "submission_metadata.json"))


def _close_all_but(handout: Path) -> list[Path]:
    """Without Landlock, children run as `nobody`, and only file modes keep them out."""
    private = [path for path in handout.parent.iterdir() if path != handout and path.exists()]
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    return private


def _open_copy(source: Path, folder: Path) -> None:
    shutil.copytree(source, folder, dirs_exist_ok=True)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755 if path.is_dir() else 0o644)
    folder.parent.chmod(0o711)


def _results(result: Result, bank: Bank, rules: Rules, metadata: Metadata) -> dict[str, Any]:
    scores = {exercise.name: exercise.fraction for exercise in result.exercises}
    grade = apply_rules(rules, metadata, scores, bundle.autograded_points(bank))
    results = gradescope_results(result, grade.points, grade.max_points)
    remarks = list(grade.remarks)
    percent = min((grade.days_late or 0) * rules.late.percent_per_day, rules.late.max_percent)
    if percent:
        days = f"{grade.days_late} day{'s' * (grade.days_late != 1)}"
        results["output"] += f"\nHanded in {days} late, which costs {percent:g}% of the points."
        results["score"] = grade.total
        remarks.append(f"Late: {percent:g}% is off the autograded points, but no written mark.")
    elif rules.late.percent_per_day and rules.settings.due and not metadata.created_at:
        remarks.append("No hand-in time could be read, so the work counts as on time.")
    if remarks:
        results["tests"].append(staff_entry("to settle", "\n".join(remarks)))
    if result.identity:
        own_data = f"The data were picked by the id {result.identity!r}. Is it this student's?"
        results["tests"].append(staff_entry("own data", own_data))
    results["tests"] += _marking_guides(result, bank, rules)
    return results


def _marking_guides(result: Result, bank: Bank, rules: Rules) -> list[dict[str, Any]]:
    guides = []
    for question in bank.questions:
        if isinstance(question.judged_by, Rubric):
            worth = rules.settings.points.get(question.name, question.points)
            rubric = question.judged_by.lines(worth)
            lines = ["Rubric:", *rubric, "", "Answer:", result.written[question.name] or "(none)"]
            guides.append(staff_entry(f"marking {question.name}", "\n".join(lines)))
    return guides
