"""What the instructor's commands say in the terminal."""

from collections.abc import Iterable
from pathlib import Path

from logitlab.classroom.folder import ClassFolder
from logitlab.classroom.publish import Published
from logitlab.classroom.setup import OpenClass
from logitlab.kit.printing import printable
from logitlab.render.text import details, heading
from logitlab.sheets import GradebookReport

MAX_LINES = 20
MAX_NAMES = 5


def of_run(published: Published, layout: str, offered: set[str], graded: set[str]) -> None:
    keys = offered | graded
    unread = sum(s.student.key in keys and s.result.status != "graded" for s in published.standings)
    counts = f"{len(graded)} graded, {len(offered - graded)} unchanged."
    rest = f" Of these, {unread} could not be read." if unread else ""
    print(f"{published.assignment}, {layout}: {counts}{rest}")


def of_class(room: OpenClass, published: Published, kept: int = 0) -> None:
    folder, everyone = room.folder, published.standings
    if kept:
        print(f"Kept from earlier runs: {kept}. To drop one, delete its folder under students/.")
    _of_changes(published)
    concerns = [f"{s.student.key}: {' '.join(s.concerns)}" for s in everyone if s.concerns]
    _section("Needs a human", concerns, rest_in=folder.grades)
    if published.unmarked:
        print(f"Written answers to mark: {published.unmarked}, in {folder.marks}")
    print(f"Grades: {folder.grades}\nReport: {folder.report}")


def of_notes(room: OpenClass) -> None:
    copied = sorted(room.outputs.copied, key=lambda name: "/" in name)
    notes = list(room.notes)
    if copied:
        more = f" and {len(copied) - MAX_NAMES} more" if len(copied) > MAX_NAMES else ""
        names = ", ".join(copied[:MAX_NAMES]) + more
        notes.append(f"Written afresh: {names}. Your copy of each is in {room.outputs.copies}.")
    if room.folder.grades.name in copied:
        notes.append("Edits to grades.csv do not count. To change a grade, use an override.")
    _section("Notes", notes)


def of_gradebook(report: GradebookReport, published: Published, out: Path) -> None:
    print(printable(f"{report.system}, column {report.column!r}: {len(report.filled)} filled."))
    _of_changes(published)
    replaced = [f"{key}: {old:g} to {report.filled[key]:g}" for key, old in report.changed.items()]
    _section("Replaces a grade in the export", replaced)
    for title, students in (
        ("Matched by name", report.matched_by_name),
        ("Held back", report.held_back),
        ("Unmatched", report.unmatched),
    ):
        _section(title, [f"{key}: {detail}" for key, detail in students.items()])
    open_ = [s for s in published.standings if s.concerns and s.student.key in report.filled]
    _section(
        "Filled, but needs a human", (f"{s.student.key}: {' '.join(s.concerns)}" for s in open_)
    )
    _section("Not submitted", report.not_submitted)
    if report.filled:
        print(f"Upload: {out}")
    else:
        print(
            f"Nothing to upload: {len(report.held_back)} held back and {len(report.unmatched)} "
            "unmatched, for the reasons above. Mend those and run this again."
        )


def of_demo(graded: Path) -> None:
    folder = ClassFolder(graded)
    key, exercise = next(
        (path.name, exercise)
        for path in sorted(folder.root.glob("students/*"))
        if (record := folder.record(path.name))
        for exercise in record.result.exercises
        if exercise.code and exercise.failure and exercise.failure.mistake
    )
    print(f"\nFrom the feedback of {key}:\n", heading(exercise), *details(exercise), sep="\n")
    print(f"\nNow open {folder.report} in a browser.")


def _of_changes(published: Published) -> None:
    _section("Check course.toml", published.notices)
    _section("Scores that changed", published.changes)


def _section(title: str, lines: Iterable[str], rest_in: Path | None = None) -> None:
    """Every line is shown, unless the rest can be found in a file."""
    if not (lines := list(lines)):
        return
    print(f"{title}:")
    for line in lines[: MAX_LINES if rest_in else None]:
        print(f"  {printable(line)}")
    if rest_in and len(lines) > MAX_LINES:
        print(f"  and {len(lines) - MAX_LINES} more, in {rest_in}")
