"""What the instructor's commands print in the terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.lms.feedback_zip import FeedbackZip
from logitlab.classroom.lms.gradebook_upload import GradebookUpload
from logitlab.classroom.marking.pages import MarkingPage
from logitlab.classroom.quiz.rows import HOW_TO_MEND
from logitlab.classroom.reports.publish import Published, class_wide_holds
from logitlab.classroom.reports.term import Term
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.opening import OpenClass
from logitlab.kit.plain_data.printing import printable
from logitlab.policy.holds import Code, describe
from logitlab.render.text import details, heading
from logitlab.support.files import quote_for_shell

MAX_LINES = 20  # of a section whose other lines can be found in a file
MAX_NAMES = 5  # in one line
# What each LMS calls its import of a feedback zip.
_IMPORTS = {
    "Canvas": "Re-upload submissions",
    "Moodle": "Upload multiple feedback files in a zip",
    "Brightspace": "Add Feedback Files",
}


def print_grading_counts(
    published: Published, layout: str, offered: set[str], graded: set[str]
) -> None:
    """Print how many uploads were graded, and how many of the `offered` keys were unchanged."""
    keys = offered | graded
    unread = sum(a.key in keys and a.result.status != "graded" for a in published.attempts.values())
    counts = f"{len(graded)} graded, {len(offered - graded)} unchanged."
    rest = f" Of these, {unread} could not be read." if unread else ""
    print(f"{published.assignment}, {layout}: {counts}{rest}")


def print_class_status(
    classroom: OpenClass,
    published: Published,
    from_earlier_runs: int = 0,
    *,
    repeats_ineffective_settings: bool = False,
) -> None:
    """Print what has changed, what still waits for a person, and where the files are.

    `from_earlier_runs` counts the students whom this run's download did not have.
    """
    folder, everyone = classroom.folder, published.standings
    if from_earlier_runs:
        print(f"Kept from earlier runs: {from_earlier_runs}. To remove one, grade with --drop KEY.")
    print_changes(published, repeats_ineffective_settings=repeats_ineffective_settings)
    _print_section("Not final", _class_hold_lines(everyone))
    _print_section("Needs a human", _concern_lines(everyone), rest_in=folder.grades)
    _hint_at_confirming_all(everyone)
    if published.unmarked:
        how = f"in {folder.marks}, or with: logitlab share {quote_for_shell(folder.root)} MARKER..."
        print(f"Written answers to mark: {len(published.unmarked)}, {how}")
    print(f"Grades: {folder.grades}\nReport: {folder.report}")


def print_notes(classroom: OpenClass) -> None:
    """Print the command's notes, and which edited files were copied before being overwritten."""
    copied = sorted(classroom.outputs.copied, key=lambda name: "/" in name)  # top-level files first
    notes = list(classroom.notes)
    if copied:
        names = _short_list(copied)
        notes.append(
            f"Written afresh: {names}. Your copy of each is in {classroom.outputs.copies}."
        )
    if classroom.folder.grades.name in copied:
        notes.append("Edits to grades.csv do not count. To change a grade, use an override.")
    _print_section("Notes", notes)


def print_gradebook_upload(upload_file: GradebookUpload, published: Published, out: Path) -> None:
    """Print what became of each student in the file to upload."""
    system, title = upload_file.target.export.system, upload_file.target.column.title
    print(printable(f"{system}, column {title!r}: {len(upload_file.filled)} filled."))
    print_changes(published, repeats_ineffective_settings=True)
    _print_section("Replaces a grade in the export", _keyed_lines(upload_file.replaced))
    _print_section("Matched by name", _keyed_lines(upload_file.by_name))
    _print_section("Excused", _keyed_lines(upload_file.excused))
    _print_section("Held back", _held_lines(upload_file.held))
    _hint_at_confirming_all(upload_file.held)
    _print_section("Unmatched", _keyed_lines(upload_file.unmatched))
    if len(upload_file.unmatched) > MAX_NAMES:
        print("If they are in another section, run this with its export too.")
    _print_section("Filled, but needs a human", _concern_lines(upload_file.filled))
    _print_section("Not submitted", upload_file.not_submitted)
    if upload_file.elsewhere:
        print(f"Not in this export, but in another that you gave: {upload_file.elsewhere}.")
    if upload_file.may_be_skipped:
        print(
            "Moodle skips rows that were graded after the worksheet was downloaded, as "
            f"{len(upload_file.may_be_skipped)} of these may have been. Download it afresh and run "
            "this again. Or, as you upload, tick “Allow updating records that have been modified "
            "more recently in Moodle than in the spreadsheet”."
        )
    if upload_file.is_empty:
        print(
            f"Nothing to upload: {len(upload_file.held)} held back and "
            f"{len(upload_file.unmatched)} unmatched, for the reasons above. Mend those and run "
            "this again."
        )
    else:
        print(f"Upload: {out}")


def print_marking_pages(
    classroom: OpenClass, published: Published, pages: list[MarkingPage]
) -> None:
    """Print which pages have to be sent, and how to read the marks back in."""
    print_changes(published)
    to_send = [page for page in pages if page.new or page.moved_away]
    unchanged = [page for page in pages if page not in to_send]
    _print_section("Send each marker their page", (page.summary for page in to_send))
    _print_section("With the same answers as before", (page.summary for page in unchanged))
    if not published.unmarked:
        print("No written answer waits for a mark.")
        return
    if any(page.waiting > page.new for page in pages):
        print("An answer stays with its marker. To deal theirs afresh, add: --take-from MARKER")
    command = f"logitlab marks {quote_for_shell(classroom.folder.root)} SHEET..."
    print(f"Read the sheets that they save with: {command}")


def print_feedback_left_out(feedback_zip: FeedbackZip, published: Published) -> None:
    """Print whose feedback is left out of the zip, or may not reach them."""
    print_changes(published)
    _print_section(
        "Left out", [*_held_lines(feedback_zip.held), *_keyed_lines(feedback_zip.left_out)]
    )
    _print_section(
        f"Reached only if {feedback_zip.system} knows their group", feedback_zip.through_group
    )


def print_feedback_zip(feedback_zip: FeedbackZip, out: Path) -> None:
    """Print where the zip is, and how to give it to the LMS."""
    left_out = len(feedback_zip.held) + len(feedback_zip.left_out)
    counts = f"{len(feedback_zip.files)} packed, {left_out} left out"
    print(f"Feedback for {feedback_zip.system}: {out} ({counts})")
    if feedback_zip.system in _IMPORTS:
        print(f"In the assignment, choose “{_IMPORTS[feedback_zip.system]}”.")


def print_term(term: Term, out: Path) -> None:
    """Print the mistakes that students repeated, and where the term's table is."""
    students = term.students()
    counts = Counter(mistake for student in students for mistake in student.repeated_mistakes)
    lines = (f"{mistake}: {count}" for mistake, count in counts.most_common())
    _print_section("Students who made a mistake in several assignments", lines, rest_in=out)
    print(f"Term: {out} ({len(students)} students)")


def print_demo_ending(graded: Path, quiz: Path) -> None:
    """Print one student's feedback, and which pages to open."""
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


def print_changes(
    published: Published, where: str = "", *, repeats_ineffective_settings: bool = False
) -> None:
    """Print new notices about course.toml, changed scores and refused rows.

    A notice is printed only once, and then stays in the report. With
    `repeats_ineffective_settings`, those about settings with no effect are printed again. `where`
    is added to the last two titles.
    """
    repeated = published.ineffective_settings if repeats_ineffective_settings else []
    _print_section("Check course.toml", dict.fromkeys([*repeated, *published.new_notices]))
    _print_section(f"Scores that changed{where}", published.changes)
    _print_section(f"Refused rows{where}", map(str, published.refused))
    if published.refused:
        print(f"  {HOW_TO_MEND}")


def _keyed_lines(details: Mapping[str, str]) -> list[str]:
    return [f"{key}: {detail}" for key, detail in details.items()]


def _concern_lines(standings: Iterable[Standing]) -> list[str]:
    """Return a line for each student who has a hold that needs a person's look."""
    return _keyed_lines({s.key: describe(s.concerns) for s in standings if s.concerns})


def _held_lines(standings: Sequence[Standing]) -> list[str]:
    """Return lines on why these grades are held back: class-wide reasons, then each one's own."""
    lines = _class_hold_lines(standings)
    for standing in standings:
        if own := [hold for hold in standing.holds if hold.blocks and not hold.is_class_wide]:
            lines.append(f"{standing.key}: {describe(own)}")
    return lines


def _class_hold_lines(standings: Iterable[Standing]) -> list[str]:
    """Return a line for each class-wide hold, with the first few students who wait on it."""
    return [f"{_short_list(keys)}: {hold}" for hold, keys in class_wide_holds(standings).items()]


def _short_list(names: Sequence[str]) -> str:
    """Return the first MAX_NAMES names, and how many more there are."""
    listed = ", ".join(names[:MAX_NAMES])
    return f"{listed} and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else listed


def _hint_at_confirming_all(standings: Iterable[Standing]) -> None:
    lowered = sum(hold.code is Code.LOWERED for standing in standings for hold in standing.holds)
    if lowered > 1:
        print(f"To let all {lowered} lower grades stand, grade with --confirm {Code.LOWERED}.")


def _print_section(title: str, lines: Iterable[str], rest_in: Path | None = None) -> None:
    """Print a title and its lines, if there are any. With `rest_in`, stop at MAX_LINES."""
    if not (lines := list(lines)):
        return
    print(f"{title}:")
    for line in lines[: MAX_LINES if rest_in else None]:
        print(f"  {printable(line)}")
    if rest_in and len(lines) > MAX_LINES:
        print(f"  and {len(lines) - MAX_LINES} more, in {rest_in}")
