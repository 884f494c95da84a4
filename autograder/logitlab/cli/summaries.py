"""What the instructor's commands say in the terminal."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from logitlab.classroom.folder import ClassFolder
from logitlab.classroom.publish import Published
from logitlab.intake import Download, Upload
from logitlab.kit.printing import printable
from logitlab.render.text import details, heading
from logitlab.sheets import GradebookReport

MAX_LINES = 20


def of_run(published: Published, layout: str, uploads: Sequence[Upload], graded: int) -> None:
    keys = {upload.student.key for upload in uploads}
    unread = sum(s.student.key in keys and s.result.status != "graded" for s in published.standings)
    counts = f"{graded} graded, {len(uploads) - graded} unchanged."
    rest = f" Of these, {unread} could not be read." if unread else ""
    print(f"{published.assignment}, {layout}: {counts}{rest}")


def of_class(
    folder: ClassFolder,
    published: Published,
    download: Download,
    config: Path | None,
    notice: str | None,
) -> None:
    everyone = published.standings
    print(f"Settings: {config}" if config else "No course.toml: default points, no late policy.")
    if kept := len({s.student.key for s in everyone} - {u.student.key for u in download.uploads}):
        print(f"Kept from earlier runs: {kept}. To drop one, delete its folder under students/.")
    _section("Note", filter(None, [notice]))
    _of_changes(published)
    concerns = [f"{s.student.key}: {' '.join(s.concerns)}" for s in everyone if s.concerns]
    _section("Needs a human", concerns, rest_in=folder.grades)
    if published.unmarked:
        print(f"Written answers to mark: {published.unmarked}, in {folder.marks}")
    if published.changes and folder.upload.exists():
        print(f"{folder.upload} is out of date. Run `logitlab gradebook` again.")
    print(f"Grades: {folder.grades}\nReport: {folder.report}")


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
        (record.student.key, exercise)
        for record in folder.records()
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
