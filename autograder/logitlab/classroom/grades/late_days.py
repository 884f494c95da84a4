"""How late each student is in a class, and how many of the term's slip days that spends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from logitlab.assignment import paths
from logitlab.classroom.grades.override_targets import entries_for_other_uploads, old_entry_hold
from logitlab.classroom.storage.state import UploadDoubt
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass
from logitlab.course.people import MOODLE, Person
from logitlab.policy import Rules, days_late
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import Code, Hold
from logitlab.support.files import quote_for_shell

# The tables of course.toml that say when work came in.
_TIME_TABLES = ("handed_in", "days_late")
_DOUBTS_THAT_CHANGE_LATENESS = (
    UploadDoubt.OLDER,
    UploadDoubt.SUPPLIED_FIRST,
    UploadDoubt.NOTHING_TO_REVISE,
)
_NO_LIMIT = 10**6


@dataclass(frozen=True)
class SlipDays:
    """One student's slip days, as they stand after one assignment."""

    allowed: int  # for the whole term
    used: int  # on this assignment
    left: int | None  # None while the lateness of this or an earlier assignment is unknown


@dataclass(frozen=True)
class Lateness:
    """How late one student's work is, and the slip days that cover it."""

    days: int | None  # None if it cannot be told
    slip: SlipDays | None  # None without slip days, and for a quiz, practice or a group's own row
    doubt: Hold | None  # set if the days or the slip days cannot be told for sure
    # By assignment, what says when the work came in; see sent_grades.py.
    facts: dict[str, list[str]]

    @property
    def slip_days_used(self) -> int:
        """The slip days that this assignment takes."""
        return self.slip.used if self.slip else 0

    @property
    def days_charged(self) -> int:
        """The late days that slip days do not cover."""
        return (self.days or 0) - self.slip_days_used


@dataclass(frozen=True)
class EarlierAssignment:
    """An assignment that comes before this one, and on which slip days can be spent."""

    rules: Rules
    classes: list[tuple[GradedClass, Accounts]]
    gone: list[Path]  # class folders of it that are no longer there

    @property
    def is_fully_graded(self) -> bool:
        """Whether all of it has been graded, and is still there."""
        is_read = not any(graded_class.state.unread for graded_class, _ in self.classes)
        return bool(self.classes) and is_read and not self.gone

    @property
    def label(self) -> str:
        """Its name for a message, with any of its folders that are missing."""
        gone = "".join(f" ({path} is missing)" for path in self.gone)
        return self.rules.assignment + gone


def earlier_assignments(
    graded_class: GradedClass, others: Mapping[str, Sequence[GradedClass | Path]]
) -> list[str]:
    """Return the assignments that spend slip days before this one does, in order.

    That is the order of their due dates or, if one has no `due`, that of their names.
    """
    policy, own = graded_class.policy, graded_class.state.assignment
    folders = paths.assignments(paths.own_solutions(graded_class.config))

    def is_homework_for_credit(name: str) -> bool:
        if classes := [other for other in others.get(name, ()) if isinstance(other, GradedClass)]:
            return classes[0].is_for_credit and not classes[0].state.is_quiz
        stated = policy.for_assignment(name).settings.for_credit
        is_practice = name not in folders or (folders[name] / paths.NO_CREDIT).exists()
        return not is_practice if stated is None else stated

    planned = [name for name, settings in policy.assignments.items() if settings.due]
    candidates = {*others, *planned} - {own, *paths.quizzes(graded_class.config)}
    spending = {
        name
        for name in candidates
        if is_homework_for_credit(name) and policy.for_assignment(name).takes_slip_days
    }
    in_order = sorted({*spending, own}, key=paths.course_order)
    dues = {name: policy.for_assignment(name).settings.due for name in in_order}
    times = {
        name: due.replace(tzinfo=due.tzinfo or graded_class.rules.zone or UTC).timestamp()
        for name, due in dues.items()
        if due
    }
    if len(times) == len(in_order):
        in_order.sort(key=lambda name: times[name])
    return in_order[: in_order.index(own)]


def lateness_of(
    graded_class: GradedClass, account: Account, earlier: Sequence[EarlierAssignment]
) -> Lateness:
    """Return the account's late days in this class, and the slip days that cover them."""
    if graded_class.state.is_quiz:  # it is sat in class, so it is never late
        return Lateness(0, None, None, {})
    rules, found = graded_class.rules, _days_late_or_hold(graded_class, account)
    facts = {rules.assignment: _lateness_facts(account)}
    days, doubt = (None, found) if isinstance(found, Hold) else (found, None)
    if not (rules.has_slip_days and account.person and graded_class.is_for_credit):
        return Lateness(days, None, doubt, facts)

    own_allowance = account.terms.get("slip_days")
    allowed = rules.late.slip_days if own_allowance is None else own_allowance
    # What is left for this assignment. The two differ if an earlier lateness is unknown.
    least_left = most_left = allowed
    unsure = []
    for assignment in earlier:
        spent, facts[assignment.rules.assignment] = _slip_days_needed_earlier(
            assignment, account.person
        )
        if spent is None:
            least_left = max(least_left - _slip_day_limit(assignment.rules), 0)
            unsure.append(assignment.label)
        else:
            least_left = max(least_left - spent, 0)
            most_left = max(most_left - spent, 0)
    needed = _slip_days_needed(rules, account, days)
    used = min(needed or 0, most_left)
    if used > least_left:
        why = f"It is late, and the slip days spent on {', '.join(unsure)} are not known yet."
        how = (
            "Grade that and settle its lateness, or put `late.slip_days = 0` in its table of "
            "course.toml."
        )
        doubt = Hold(Code.SLIP_DAYS, why, how, subject=f"{account.key} {used} {unsure}")
    is_rest_known = least_left == most_left and (needed is not None or most_left == 0)
    left = most_left - used if is_rest_known else None
    return Lateness(days, SlipDays(allowed, used, left), doubt, facts)


def _days_late_or_hold(graded_class: GradedClass, account: Account) -> int | Hold:
    """Return how many days late the account's work is, or a hold if that cannot be told."""
    handin, terms = account.handin, account.terms
    if handin is None:
        return 0
    statuses = [stored.row.late_status for stored in account.export_rows if stored.row.late_status]
    late_flag = f"The worksheet says {statuses[0]!r}." if statuses else ""
    if handin.student.flagged_late:
        late_flag = "Marked late, but the download has no time."
    days = days_late(graded_class.rules, terms, account.key, handin.student.submitted_at, late_flag)
    if (
        isinstance(days, Hold)
        and days.code is Code.NO_DUE
        and not graded_class.rules.penalises_lateness
    ):
        return 0
    is_in_worksheet = any(
        stored.upload == handin.own and not stored.row.lacks_work for stored in account.export_rows
    )
    may_be_late = handin.student.system == MOODLE and not (is_in_worksheet or terms.has_time)
    if (
        days == 0
        and may_be_late
        and graded_class.rules.penalises_lateness
        and graded_class.is_for_credit
    ):
        why = (
            "Only Moodle's worksheet says who is late, and none has been read since this work came."
        )
        folder = quote_for_shell(graded_class.folder.root)
        how = f"Download it afresh, and run: logitlab gradebook {folder} FILE."
        hold = Hold(Code.NO_WORKSHEET, why, how, subject=f"{handin.key} {handin.own}")
        return 0 if hold.confirmation in graded_class.state.confirmed else hold
    return days


def _slip_day_limit(rules: Rules) -> int:
    """Return the most slip days that one assignment can take."""
    if not rules.takes_slip_days:
        return 0
    own_limit = rules.settings.late.slip_days
    return _NO_LIMIT if own_limit is None else own_limit


def _slip_days_needed(rules: Rules, account: Account, days: int | None) -> int | None:
    """Return the slip days that this work takes if the student has that many. None if unknown."""
    if account.is_excused or TOTAL in account.terms.overrides or not _slip_day_limit(rules):
        return 0
    return None if days is None else min(days, _slip_day_limit(rules))


def _slip_days_needed_earlier(
    assignment: EarlierAssignment, person: Person
) -> tuple[int | None, list[str]]:
    """Return `_slip_days_needed` for the person's earlier work, and its `_lateness_facts`.

    The days are None if they cannot be told, as when an anonymous upload may be theirs.
    """
    found = [
        (graded_class, a)
        for graded_class, accounts in assignment.classes
        for a in accounts.of_person(person)
    ]
    if not found:
        may_be_theirs = any(
            accounts.has_anonymous_work and not accounts.people.row_of(person)
            for _, accounts in assignment.classes
        )
        is_anonymous = any(accounts.is_anonymous(person) for _, accounts in assignment.classes)
        is_unknown = may_be_theirs or is_anonymous or not assignment.is_fully_graded
        return None if is_unknown else 0, []
    counts = {
        _slip_days_needed(g.rules, account, _settled_days(g, account)) for g, account in found
    }
    facts = [fact for _, account in found for fact in _lateness_facts(account)]
    return counts.pop() if len(counts) == 1 else None, facts


def _settled_days(graded_class: GradedClass, account: Account) -> int | None:
    """Return the late days of earlier work, or None if they are in any doubt.

    That includes doubt about which upload counts, and about whether a stated time is for it.
    """
    doubt = account.handin.doubt if account.handin else None
    lacks_group_work = (
        account.handin is None and account.group and account.group.conflicting_uploads
    )
    if doubt in _DOUBTS_THAT_CHANGE_LATENESS or lacks_group_work or account.is_regrouped:
        return None
    days = _days_late_or_hold(graded_class, account)
    for entry, _, now in entries_for_other_uploads(graded_class, account):
        is_confirmed = old_entry_hold(entry, now).confirmation in graded_class.state.confirmed
        if entry.table != "overrides" and not is_confirmed:
            return None
    return None if isinstance(days, Hold) else days


def _lateness_facts(account: Account) -> list[str]:
    """Return a description of each fact that says when the account's work came in.

    Extensions and slip days are left out: granting one cannot account for a lower grade.
    """
    entries = (account.terms.entries.get((table, "")) for table in _TIME_TABLES)
    facts = [f"{entry.table} {entry.value}" for entry in entries if entry]
    if handin := account.handin:
        facts.append(f"upload {handin.own} {handin.student.lateness}")
    return facts
