"""What the instructor's commands say in the terminal."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from logitlab.classroom.folder import ClassFolder
from logitlab.classroom.marking_pages import MarkingPage
from logitlab.classroom.publish import Published
from logitlab.classroom.returning import Parcel
from logitlab.classroom.setup import OpenClass
from logitlab.classroom.term import Term
from logitlab.files import quoted
from logitlab.kit.printing import printable
from logitlab.render.text import details, heading
from logitlab.sheets import GradebookReport

MAX_LINES = 20
MAX_NAMES = 5
_IMPORTS = {
    "Canvas": "Re-upload submissions",
    "Moodle": "Upload multiple feedback files in a zip",
    "Brightspace": "Add Feedback Files",
}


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
    of_changes(published)
    concerns = [f"{s.student.key}: {' '.join(s.concerns)}" for s in everyone if s.concerns]
    _section("Needs a human", concerns, rest_in=folder.grades)
    if published.unmarked:
        how = f"in {folder.marks}, or with: logitlab share {quoted(folder.root)} MARKER..."
        print(f"Written answers to mark: {len(published.unmarked)}, {how}")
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
    of_changes(published)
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


def of_marking_pages(room: OpenClass, published: Published, pages: list[MarkingPage]) -> None:
    """Say which pages have to be sent, and who still has answers to mark."""
    of_changes(published)
    send = [page for page in pages if page.new or page.moved_away]
    kept = [page for page in pages if page not in send]
    _section("Send each marker their page", (page.summary for page in send))
    _section("With the same answers as before", (page.summary for page in kept))
    if not published.unmarked:
        print("No written answer waits for a mark.")
        return
    if any(page.waiting > page.new for page in pages):
        print("An answer stays with its marker. To deal theirs afresh, add: --take-from MARKER")
    command = f"logitlab marks {quoted(room.folder.root)} SHEET..."
    print(f"Read the sheets that they save with: {command}")


def of_parcel(parcel: Parcel, published: Published) -> None:
    of_changes(published)
    _section("Left out", (f"{key}: {why}" for key, why in parcel.left_out.items()))
    _section(f"Reached only if {parcel.system} knows their group", parcel.through_group)


def of_feedback_zip(parcel: Parcel, out: Path) -> None:
    counts = f"{len(parcel.files)} packed, {len(parcel.left_out)} left out"
    print(f"Feedback for {parcel.system}: {out} ({counts})")
    if parcel.system in _IMPORTS:
        print(f"In the assignment, choose “{_IMPORTS[parcel.system]}”.")


def of_term(term: Term, out: Path) -> None:
    counts = Counter(mistake for student in term.students for mistake in student.persisting)
    lines = (f"{mistake}: {count}" for mistake, count in counts.most_common())
    _section("Students who made a mistake in several assignments", lines, rest_in=out)
    print(f"Term: {out} ({len(term.students)} students)")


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
    print(f"\nNow open {folder.report} and {folder.marking / 'ta1.html'} in a browser.")


def of_changes(published: Published) -> None:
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
