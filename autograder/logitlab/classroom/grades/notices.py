"""What to tell the instructor about settings that have no effect on a class."""

from collections.abc import Collection, Iterator

from logitlab.assignment import paths
from logitlab.classroom.students.accounts import Accounts
from logitlab.classroom.students.course import GradedClass
from logitlab.course.people import KEY, MOODLE, fold_id
from logitlab.policy.entries import TOTAL
from logitlab.policy.settings import did_you_mean

MAX_HINTS = 20  # of "did you mean", since each one searches all the class's ids


def ineffective_settings(
    graded_class: GradedClass, accounts: Accounts, questions: Collection[str]
) -> list[str]:
    """Return a message for each setting that has no effect here, and so may be a mistake."""
    known = {
        *paths.assignments(paths.own_solutions(graded_class.config)),
        graded_class.state.assignment,
    }
    known |= {*paths.quizzes(graded_class.config)}
    notices = [
        *graded_class.policy.stray_assignments(known),
        *(
            f"No upload was found for the group {group.name!r}."
            for group in accounts.owners.groups
            if not (
                group.group_uploads
                or group.member_uploads
                or any(map(accounts.of_person, group.members))
            )
        ),
        *_unknown_students(accounts),
        *_ineffective_overrides(graded_class, list(questions)),
        *_ineffective_lateness(graded_class, accounts),
    ]
    return list(dict.fromkeys(notices))


def untimed_work_notice(graded_class: GradedClass, accounts: Accounts) -> str:
    """Return a notice if the late policy cannot see whether some work was late, or else ""."""
    rules = graded_class.rules
    uploads = [
        (a, a.handin.student)
        for a in accounts.by_key.values()
        if a.handin and a.upload_key == a.key
    ]
    untimed = [
        account.key
        for account, upload in uploads
        if not (upload.submitted_at or upload.system == MOODLE or account.terms.has_time)
    ]
    unless = f"unless it is in {rules.table_name('handed_in')} or {rules.table_name('days_late')}."
    if graded_class.state.is_quiz or not (
        untimed and rules.penalises_lateness and graded_class.is_for_credit
    ):
        return ""
    if any(upload.submitted_at or upload.system == MOODLE for _, upload in uploads):
        listed = ", ".join(untimed)
        return f"No hand-in time is known for {listed}. That work counts as on time {unless}"
    if not any(upload.flagged_late for _, upload in uploads):
        return (
            "The download shows no hand-in times and marks nobody late. "
            f"All work counts as on time {unless}"
        )
    return ""


def _unknown_students(accounts: Accounts) -> Iterator[str]:
    """Yield a message for each entry of course.toml that names nobody in the class."""
    if not accounts.owners.unknown:
        return
    roster = accounts.people.roster
    people = [person for person in roster.people if person not in roster.unconfirmed]
    ids = {fold_id(i.text) for p in people for i in p.ids if not i.scope or i.issuer == KEY}
    for at, entry in enumerate(accounts.owners.unknown):
        if entry.question == TOTAL:
            yield (
                f"{entry.name!r} in {entry.place} names no student who handed in. "
                "`gradebook` gives this total to the export's row of that id."
            )
        else:
            hint = _spelling_hint(entry.name, ids) if at < MAX_HINTS else ""
            yield f"{entry.name!r} in {entry.place} names no student here.{hint}"


def _spelling_hint(typed: str, ids: Collection[str]) -> str:
    """Return a suggestion of a similar id with the same digits, or "".

    An id with other digits is a classmate's.
    """

    def digits(text: str) -> list[str]:
        return list(filter(str.isdecimal, text))

    return did_you_mean(typed, sorted(text for text in ids if digits(text) == digits(typed)))


def _ineffective_overrides(graded_class: GradedClass, questions: list[str]) -> Iterator[str]:
    """Yield a message for each entry that names no question, or that `full_credit` overrules."""
    rules, allowed = graded_class.rules, [*questions, TOTAL]
    for name in sorted(set(rules.settings.points).difference(questions)):
        hint = did_you_mean(name, questions)
        yield f"{name!r} in {rules.table_name('points')} names no exercise.{hint}"
    for entry in rules.entries():
        if entry.question and entry.question not in allowed:
            hint = did_you_mean(entry.question, allowed)
            yield f"{entry.question!r} in {entry.place} names no exercise.{hint}"
        elif entry.question in rules.settings.full_credit:
            yield f"`full_credit` for {entry.question} replaces the override of {entry.name!r}."


def _ineffective_lateness(graded_class: GradedClass, accounts: Accounts) -> Iterator[str]:
    """Yield a message for each setting about lateness that has no effect."""
    rules = graded_class.rules
    if graded_class.state.is_quiz:
        if rules.settings.days_late or rules.settings.handed_in:
            yield f"A quiz is never late, so the times and days in {rules.table_name()} do nothing."
        return
    days_late, handed_in = rules.table_name("days_late"), rules.table_name("handed_in")
    if not rules.late.costs_points and any(rules.settings.days_late.values()):
        yield f"{days_late} costs no points, because there is no percent_per_day."
    for account in accounts.by_key.values():
        if None not in (account.terms.get("extensions"), account.terms.get("days_late")):
            yield (
                f"The extension of {account.key!r} is ignored, because {days_late} "
                f"replaces it. To have it count, give the time in {handed_in} in place of the days."
            )
