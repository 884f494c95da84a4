"""What the instructor's commands say in the terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.lms.feedback_zip import Parcel
from logitlab.classroom.lms.gradebook_upload import Filling
from logitlab.classroom.marking.pages import MarkingPage
from logitlab.classroom.quiz.rows import HOW_TO_MEND
from logitlab.classroom.reports.publish import Published, holds_of_class
from logitlab.classroom.reports.term import Term
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.opening import OpenClass
from logitlab.kit.plain_data.printing import printable
from logitlab.policy.holds import Code, describe
from logitlab.render.text import details, heading
from logitlab.support.files import quoted

MAX_LINES = 20
MAX_NAMES = 5
_IMPORTS = {
    "Canvas": "Re-upload submissions",
    "Moodle": "Upload multiple feedback files in a zip",
    "Brightspace": "Add Feedback Files",
}


def of_run(published: Published, layout: str, offered: set[str], graded: set[str]) -> None:
    keys = offered | graded
    unread = sum(a.key in keys and a.result.status != "graded" for a in published.attempts.values())
    counts = f"{len(graded)} graded, {len(offered - graded)} unchanged."
    rest = f" Of these, {unread} could not be read." if unread else ""
    print(f"{published.assignment}, {layout}: {counts}{rest}")


def of_class(
    room: OpenClass, published: Published, kept: int = 0, *, repeats_idle_settings: bool = False
) -> None:
    folder, everyone = room.folder, published.standings
    if kept:
        print(f"Kept from earlier runs: {kept}. To remove one, grade with --drop KEY.")
    of_changes(published, repeats_idle_settings=repeats_idle_settings)
    _section("Not final", _of_class(everyone))
    _section("Needs a human", _concerns(everyone), rest_in=folder.grades)
    _hint_at_confirming_all(everyone)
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


def of_gradebook(filling: Filling, published: Published, out: Path) -> None:
    system, title = filling.target.export.system, filling.target.column.title
    print(printable(f"{system}, column {title!r}: {len(filling.filled)} filled."))
    of_changes(published, repeats_idle_settings=True)
    _section("Replaces a grade in the export", _by_key(filling.replaced))
    _section("Matched by name", _by_key(filling.by_name))
    _section("Excused", _by_key(filling.excused))
    _section("Held back", _held(filling.held))
    _hint_at_confirming_all(filling.held)
    _section("Unmatched", _by_key(filling.unmatched))
    if len(filling.unmatched) > MAX_NAMES:
        print("If they are in another section, run this with its export too.")
    _section("Filled, but needs a human", _concerns(filling.filled))
    _section("Not submitted", filling.not_submitted)
    if filling.elsewhere:
        print(f"Not in this export, but in another that you gave: {filling.elsewhere}.")
    if filling.may_be_skipped:
        print(
            "Moodle skips rows that were graded after the worksheet was downloaded, as "
            f"{len(filling.may_be_skipped)} of these may have been. Download it afresh and run "
            "this again. Or, as you upload, tick “Allow updating records that have been modified "
            "more recently in Moodle than in the spreadsheet”."
        )
    if filling.is_empty:
        print(
            f"Nothing to upload: {len(filling.held)} held back and {len(filling.unmatched)} "
            "unmatched, for the reasons above. Mend those and run this again."
        )
    else:
        print(f"Upload: {out}")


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
    _section("Left out", [*_held(parcel.held), *_by_key(parcel.left_out)])
    _section(f"Reached only if {parcel.system} knows their group", parcel.through_group)


def of_feedback_zip(parcel: Parcel, out: Path) -> None:
    counts = f"{len(parcel.files)} packed, {len(parcel.held) + len(parcel.left_out)} left out"
    print(f"Feedback for {parcel.system}: {out} ({counts})")
    if parcel.system in _IMPORTS:
        print(f"In the assignment, choose “{_IMPORTS[parcel.system]}”.")


def of_term(term: Term, out: Path) -> None:
    students = term.students()
    counts = Counter(mistake for student in students for mistake in student.persisting)
    lines = (f"{mistake}: {count}" for mistake, count in counts.most_common())
    _section("Students who made a mistake in several assignments", lines, rest_in=out)
    print(f"Term: {out} ({len(students)} students)")


def of_demo(graded: Path, quiz: Path) -> None:
    """Show one student's feedback, and say which pages to open."""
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
    print(f"For the quiz, open {ClassFolder(quiz).report}.")


def of_changes(
    published: Published, where: str = "", *, repeats_idle_settings: bool = False
) -> None:
    """A notice is printed once, and stays in the report."""
    repeated = published.idle_settings if repeats_idle_settings else []
    _section("Check course.toml", dict.fromkeys([*repeated, *published.new_notices]))
    _section(f"Scores that changed{where}", published.changes)
    _section(f"Refused rows{where}", map(str, published.refused))
    if published.refused:
        print(f"  {HOW_TO_MEND}")


def _by_key(details: Mapping[str, str]) -> list[str]:
    return [f"{key}: {detail}" for key, detail in details.items()]


def _concerns(standings: Iterable[Standing]) -> list[str]:
    return _by_key({s.key: describe(s.concerns) for s in standings if s.concerns})


def _held(standings: Sequence[Standing]) -> list[str]:
    own = {s.key: [h for h in s.holds if h.blocks and not h.is_of_class] for s in standings}
    return _of_class(standings) + _by_key({k: describe(holds) for k, holds in own.items() if holds})


def _of_class(standings: Iterable[Standing]) -> list[str]:
    lines = []
    for hold, keys in holds_of_class(standings).items():
        more = f" and {len(keys) - MAX_NAMES} more" if len(keys) > MAX_NAMES else ""
        lines.append(f"{', '.join(keys[:MAX_NAMES])}{more}: {hold}")
    return lines


def _hint_at_confirming_all(standings: Iterable[Standing]) -> None:
    lowered = sum(hold.code is Code.LOWERED for standing in standings for hold in standing.holds)
    if lowered > 1:
        print(f"To let all {lowered} lower grades stand, grade with --confirm {Code.LOWERED}.")


def _section(title: str, lines: Iterable[str], rest_in: Path | None = None) -> None:
    """Every line is shown, unless the rest can be found in a file."""
    if not (lines := list(lines)):
        return
    print(f"{title}:")
    for line in lines[: MAX_LINES if rest_in else None]:
        print(f"  {printable(line)}")
    if rest_in and len(lines) > MAX_LINES:
        print(f"  and {len(lines) - MAX_LINES} more, in {rest_in}")
