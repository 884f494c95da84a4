"""What to tell the instructor about settings that have no effect on a class."""

from collections.abc import Collection, Iterator

from logitlab.assignment import paths
from logitlab.classroom.students.accounts import Accounts
from logitlab.classroom.students.course import GradedClass
from logitlab.course.people import KEY, MOODLE, fold_id
from logitlab.policy.entries import TOTAL
from logitlab.policy.settings import did_you_mean

MAX_HINTS = 20  # each one looks through the whole class


def idle_settings(graded: GradedClass, accounts: Accounts, questions: Collection[str]) -> list[str]:
    """A message for each setting that does nothing here, and so may be a slip."""
    known = {*paths.assignments(paths.own_solutions(graded.config)), graded.state.assignment}
    known |= {*paths.quizzes(graded.config)}
    notices = [
        *graded.policy.stray_assignments(known),
        *(
            f"No upload was found for the group {group.name!r}."
            for group in accounts.owners.groups
            if not (group.named or group.own or any(map(accounts.of, group.members)))
        ),
        *_unknown_students(accounts),
        *_idle_overrides(graded, list(questions)),
        *_idle_lateness(graded, accounts),
    ]
    return list(dict.fromkeys(notices))


def untimed_work(graded: GradedClass, accounts: Accounts) -> str:
    """Says so if the late policy cannot see whether some work was late, or else ""."""
    rules = graded.rules
    uploads = [
        (a, a.handin.student) for a in accounts.by_key.values() if a.handin and a.work == a.key
    ]
    untimed = [
        account.key
        for account, upload in uploads
        if not (upload.submitted_at or upload.system == MOODLE or account.terms.has_time)
    ]
    unless = f"unless it is in {rules.table('handed_in')} or {rules.table('days_late')}."
    if graded.state.is_quiz or not (untimed and rules.counts_days and graded.is_for_credit):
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
    roster = accounts.people.roster
    people = [p for p in roster.people if p not in roster.assumed and accounts.owners.unknown]
    ids = {fold_id(i.text) for p in people for i in p.ids if not i.scope or i.issuer == KEY}
    for at, entry in enumerate(accounts.owners.unknown):
        if entry.question == TOTAL:
            yield (
                f"{entry.name!r} in {entry.place} names no student who handed in. "
                "`gradebook` gives this total to the export's row of that id."
            )
        else:
            hint = _misspelt(entry.name, ids) if at < MAX_HINTS else ""
            yield f"{entry.name!r} in {entry.place} names no student here.{hint}"


def _misspelt(typed: str, ids: Collection[str]) -> str:
    """Suggests a close id with the same digits. One with other digits is a classmate's."""

    def digits(text: str) -> list[str]:
        return list(filter(str.isdecimal, text))

    return did_you_mean(typed, sorted(text for text in ids if digits(text) == digits(typed)))


def _idle_overrides(graded: GradedClass, questions: list[str]) -> Iterator[str]:
    rules, allowed = graded.rules, [*questions, TOTAL]
    for name in sorted(set(rules.settings.points).difference(questions)):
        hint = did_you_mean(name, questions)
        yield f"{name!r} in {rules.table('points')} names no exercise.{hint}"
    for entry in rules.entries():
        if entry.question and entry.question not in allowed:
            hint = did_you_mean(entry.question, allowed)
            yield f"{entry.question!r} in {entry.place} names no exercise.{hint}"
        elif entry.question in rules.settings.full_credit:
            yield f"`full_credit` for {entry.question} replaces the override of {entry.name!r}."


def _idle_lateness(graded: GradedClass, accounts: Accounts) -> Iterator[str]:
    rules = graded.rules
    if graded.state.is_quiz:
        if rules.settings.days_late or rules.settings.handed_in:
            yield f"A quiz is never late, so the times and days in {rules.table()} do nothing."
        return
    if not rules.late.costs_points and any(rules.settings.days_late.values()):
        yield f"{rules.table('days_late')} costs no points, because there is no percent_per_day."
    for account in accounts.by_key.values():
        if None not in (account.terms.get("extensions"), account.terms.get("days_late")):
            yield (
                f"The extension of {account.key!r} is ignored, because {rules.table('days_late')} "
                f"replaces it. To have it count, give the time in {rules.table('handed_in')} in "
                "place of the days."
            )
