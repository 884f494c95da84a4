"""How late each student is in a class, and how many of the term's slip days that spends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from logitlab.assignment import paths
from logitlab.classroom.grades.override_targets import changed_occasions, old_entry
from logitlab.classroom.storage.state import Doubt
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass
from logitlab.course.people import MOODLE, Person
from logitlab.policy import Rules, days_late
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import Code, Hold
from logitlab.support.files import quoted

_TIME_TABLES = ("handed_in", "days_late")
_ABOUT_WHICH_UPLOAD = (Doubt.OLDER, Doubt.SUPPLIED_FIRST, Doubt.NOTHING_TO_REVISE)
_NO_LIMIT = 10**6


@dataclass(frozen=True)
class SlipDays:
    """One student's slip days, as they stand after one assignment."""

    allowed: int  # for the whole term
    used: int  # on this assignment
    left: int | None  # None while the lateness of this or an earlier assignment is unknown


@dataclass(frozen=True)
class Lateness:
    days: int | None  # None if it cannot be told
    slip: SlipDays | None  # None in a course that has none
    doubt: Hold | None
    facts: dict[str, list[str]]  # when this student's work came in, by assignment

    @property
    def slip_days_used(self) -> int:
        return self.slip.used if self.slip else 0

    @property
    def days_charged(self) -> int:
        return (self.days or 0) - self.slip_days_used


@dataclass(frozen=True)
class EarlierAssignment:
    """One that was due before this one, and on which slip days can be spent."""

    rules: Rules
    classes: list[tuple[GradedClass, Accounts]]
    gone: list[Path]  # class folders of it that are no longer there

    @property
    def is_whole(self) -> bool:
        """Whether all of it has been graded, and is still there."""
        is_read = not any(graded.state.unread for graded, _ in self.classes)
        return bool(self.classes) and is_read and not self.gone

    @property
    def label(self) -> str:
        gone = "".join(f" ({path} is missing)" for path in self.gone)
        return self.rules.assignment + gone


def earlier_assignments(
    graded: GradedClass, others: Mapping[str, Sequence[GradedClass | Path]]
) -> list[str]:
    """Those that have the first call on a student's slip days, in the order of their due dates.

    If one has no `due`, all go by the order of their names.
    """
    policy, own = graded.policy, graded.state.assignment
    folders = paths.assignments(paths.own_solutions(graded.config))

    def is_homework_for_credit(name: str) -> bool:
        if classes := [other for other in others.get(name, ()) if isinstance(other, GradedClass)]:
            return classes[0].is_for_credit and not classes[0].state.is_quiz
        stated = policy.for_assignment(name).settings.for_credit
        is_practice = name not in folders or (folders[name] / paths.NO_CREDIT).exists()
        return not is_practice if stated is None else stated

    planned = [name for name, settings in policy.assignments.items() if settings.due]
    names = filter(
        is_homework_for_credit, {*others, *planned} - {own, *paths.quizzes(graded.config)}
    )
    spending = {name for name in names if policy.for_assignment(name).takes_slip_days}
    in_order = sorted({*spending, own}, key=paths.course_order)
    dues = {name: policy.for_assignment(name).settings.due for name in in_order}
    times = {
        name: due.replace(tzinfo=due.tzinfo or graded.rules.zone or UTC).timestamp()
        for name, due in dues.items()
        if due
    }
    if len(times) == len(in_order):
        in_order.sort(key=lambda name: times[name])
    return in_order[: in_order.index(own)]


def lateness_of(
    graded: GradedClass, account: Account, earlier: Sequence[EarlierAssignment]
) -> Lateness:
    """The account's late days in this class, and the slip days that cover them."""
    if graded.state.is_quiz:  # it is sat in class, so it is never late
        return Lateness(0, None, None, {})
    rules, found = graded.rules, _days(graded, account)
    facts = {rules.assignment: _facts(account)}
    days, doubt = (None, found) if isinstance(found, Hold) else (found, None)
    if not (rules.has_slip_days and account.person and graded.is_for_credit):
        return Lateness(days, None, doubt, facts)

    own = account.terms.get("slip_days")
    allowed = least = most = rules.late.slip_days if own is None else own
    unsure = []
    for assignment in earlier:
        wanted, facts[assignment.rules.assignment] = _wanted_earlier(assignment, account.person)
        least = max(least - (_limit(assignment.rules) if wanted is None else wanted), 0)
        most = max(most - (wanted or 0), 0)
        if wanted is None:
            unsure.append(assignment.label)
    wanted = _wanted(rules, account, days)
    used = min(wanted or 0, most)
    if used > least:
        why = f"It is late, and the slip days spent on {', '.join(unsure)} are not known yet."
        how = (
            "Grade that and settle its lateness, or put `late.slip_days = 0` in its table of "
            "course.toml."
        )
        doubt = Hold(Code.SLIP_DAYS, why, how, subject=f"{account.key} {used} {unsure}")
    left = most - used if least == most and (wanted is not None or not most) else None
    return Lateness(days, SlipDays(allowed, used, left), doubt, facts)


def _days(graded: GradedClass, account: Account) -> int | Hold:
    handin, terms = account.handin, account.terms
    if handin is None:
        return 0
    statuses = [kept.row.late_status for kept in account.rows if kept.row.late_status]
    flag = f"The worksheet says {statuses[0]!r}." if statuses else ""
    if handin.student.flagged_late:
        flag = "Marked late, but the download has no time."
    days = days_late(graded.rules, terms, account.key, handin.student.submitted_at, flag)
    if isinstance(days, Hold) and days.code is Code.NO_DUE and not graded.rules.counts_days:
        return 0
    is_vouched_for = any(k.upload == handin.own and not k.row.lacks_work for k in account.rows)
    is_unseen = handin.student.system == MOODLE and not (is_vouched_for or terms.has_time)
    if days == 0 and is_unseen and graded.rules.counts_days and graded.is_for_credit:
        why = (
            "Only Moodle's worksheet says who is late, and none has been read since this work came."
        )
        how = f"Download it afresh, and run: logitlab gradebook {quoted(graded.folder.root)} FILE."
        hold = Hold(Code.NO_WORKSHEET, why, how, subject=f"{handin.key} {handin.own}")
        return 0 if hold.confirmation in graded.state.confirmed else hold
    return days


def _limit(rules: Rules) -> int:
    """The most slip days that one assignment can take."""
    own = rules.settings.late.slip_days
    return (_NO_LIMIT if own is None else own) if rules.takes_slip_days else 0


def _wanted(rules: Rules, account: Account, days: int | None) -> int | None:
    """The slip days that this work takes, if the student has that many. None if unknown."""
    if account.is_excused or TOTAL in account.terms.overrides or not _limit(rules):
        return 0
    return None if days is None else min(days, _limit(rules))


def _wanted_earlier(assignment: EarlierAssignment, person: Person) -> tuple[int | None, list[str]]:
    """With the facts behind it."""
    found = [(graded, a) for graded, accounts in assignment.classes for a in accounts.of(person)]
    if not found:
        may_be_theirs = any(
            accounts.has_anonymous_work and not accounts.people.row_of(person)
            for _, accounts in assignment.classes
        )
        is_anonymous = any(accounts.is_anonymous(person) for _, accounts in assignment.classes)
        is_unknown = may_be_theirs or is_anonymous or not assignment.is_whole
        return None if is_unknown else 0, []
    counts = {_wanted(g.rules, account, _settled_days(g, account)) for g, account in found}
    facts = [fact for _, account in found for fact in _facts(account)]
    return counts.pop() if len(counts) == 1 else None, facts


def _settled_days(graded: GradedClass, account: Account) -> int | None:
    """None also while it is open which upload counts, or whether a stated time is for it."""
    doubt = account.handin.doubt if account.handin else None
    lacks_group_work = account.handin is None and account.group and account.group.differing
    if doubt in _ABOUT_WHICH_UPLOAD or lacks_group_work or account.is_regrouped:
        return None
    days = _days(graded, account)
    for entry, _, now in changed_occasions(graded, account):
        is_confirmed = old_entry(entry, now).confirmation in graded.state.confirmed
        if entry.table != "overrides" and not is_confirmed:
            return None
    return None if isinstance(days, Hold) else days


def _facts(account: Account) -> list[str]:
    """Extensions and slip days are left out: granting one cannot account for a lower grade."""
    entries = (account.terms.entries.get((table, "")) for table in _TIME_TABLES)
    facts = [f"{entry.table} {entry.value}" for entry in entries if entry]
    if handin := account.handin:
        facts.append(f"upload {handin.own} {handin.student.lateness}")
    return facts
