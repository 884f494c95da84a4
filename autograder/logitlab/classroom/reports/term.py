"""One table over several classes: each student's totals, and the mistakes that come back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from logitlab.classroom.grades.late_days import SlipDays
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.reports.publish import Published
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.students.accounts import Account
from logitlab.course.people import Id, Person, Roster, name_words
from logitlab.policy.holds import describe
from logitlab.sheets.table import Cell
from logitlab.support.errors import UserError
from logitlab.support.files import quote_for_shell

# Causes that may stand for any fault at all, so that their return shows no lasting mistake.
_TOO_GENERAL = {"", "line", "crash", "condition", "one_part", "factor", "offset"}
_TOO_GENERAL |= {"calls", "same_calls", "origin", "range", "assumes"}
EXCUSED = "excused"


@dataclass(frozen=True)
class _ClassEntry:
    """What one class's book says of one student."""

    assignment: str
    folder: str
    id: Id  # finds the student in the term's roster
    key: str
    has_grade: bool  # False if they are only in the export
    total: float | str | None  # EXCUSED, or None while it is held back
    has_gone_out: bool
    is_anonymous: bool  # this class cannot tie them to their other work
    slip: SlipDays | None
    mistakes: tuple[str, ...]  # the ids of their known mistakes and causes
    doubt: str  # why it may be wrong that they have no work


@dataclass
class TermRow:
    """One student, over all the assignments."""

    person: Person
    entries: list[_ClassEntry] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The student's key: that of the first class in which they have a grade, if any."""
        return min(self.entries, key=lambda entry: not entry.has_grade).key

    @property
    def is_anonymous(self) -> bool:
        """Whether no class has an id for them that lasts beyond it."""
        return all(entry.is_anonymous for entry in self.entries)

    @property
    def assignments(self) -> set[str]:
        """The assignments whose download or export has the student."""
        return {entry.assignment for entry in self.entries}

    @property
    def repeated_mistakes(self) -> dict[str, list[str]]:
        """The mistakes that they made in several assignments, each with those assignments."""
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for entry in self.entries:
            for mistake in entry.mistakes:
                found[mistake][entry.assignment] = None
        return {mistake: list(where) for mistake, where in found.items() if len(where) > 1}


class Term:
    """The table of a term: `add` each class, and then ask for the `rows`.

    Students are joined across classes by their ids, never by a name.
    """

    def __init__(self) -> None:
        self.out_of: dict[str, float] = {}  # by assignment
        self.for_credit: list[str] = []
        self._roster = Roster()
        self._entries: list[_ClassEntry] = []
        self._has_slip_days = False
        self._with_refused_rows: set[str] = set()

    def add(self, classroom: OpenClass, published: Published) -> None:
        """Take in one class's standings, and the students of its exports who have none."""
        assignment, folder = published.assignment, str(classroom.folder.root)
        if self.out_of.setdefault(assignment, published.out_of) != published.out_of:
            raise UserError(
                f"{folder} and another folder of {assignment} are out of different points."
            )
        if classroom.is_for_credit and assignment not in self.for_credit:
            self.for_credit.append(assignment)
        self._has_slip_days |= classroom.rules.has_slip_days
        if classroom.state.refused:
            self._with_refused_rows.add(assignment)
        added: dict[Person, Person] = {}  # this class's record of each, by the term's
        for standing in [*published.standings, *published.absent]:
            if person := standing.account.person:
                id_ = self._add_person(standing.account, assignment, added)
                is_anonymous = published.accounts.is_anonymous(person)
                self._entries.append(_class_entry(standing, folder, id_, is_anonymous))

    def students(self) -> list[TermRow]:
        """Return the term's students, in the order of their keys."""
        rows: dict[Person, TermRow] = {}
        for entry in self._entries:
            person = self._roster.with_any_id(entry.id)[0]
            rows.setdefault(person, TermRow(person)).entries.append(entry)
        return sorted(rows.values(), key=lambda row: row.key.casefold())

    def rows(self) -> list[list[Cell]]:
        """Return the header of term.csv, and a row for each student."""
        students = self.students()
        with_anonymous_uploads = self._with_anonymous_uploads(students)
        namesakes: defaultdict[tuple[str, ...], list[set[str]]] = defaultdict(list)
        for student in students:
            namesakes[name_words(student.person.name)].append(student.assignments)
        last = ["total", "out_of", "complete", "persisting_mistakes", "remarks"]
        if self._has_slip_days:
            last += ["slip_days_used", "slip_days_left"]
        rows: list[list[Cell]] = [["student", "name", *self.out_of, *last]]
        for student in students:
            others = namesakes[name_words(student.person.name)] if student.person.name else []
            # A namesake with none of the same assignments may be this student under another id.
            may_be_split = any(map(student.assignments.isdisjoint, others))
            rows.append(self._row(student, with_anonymous_uploads, may_be_split))
        return rows

    def _add_person(self, account: Account, assignment: str, added: dict[Person, Person]) -> Id:
        """Put the account's person into the term's roster, and return an id that finds them."""
        assert account.person
        id_ = Id("line", str(len(self._entries)), "term")
        ids = [*account.person.ids, id_]
        if account.handin and account.upload_key == account.key:  # it may be in two folders
            ids.append(Id("upload", f"{account.key} {account.handin.own}", assignment))
        # Two students of one class are never one, but one student may have two uploads in it.
        others: Collection[Person] = added
        if account.other_uploads:
            others = {person for person in added if added[person] is not account.person}
        person = self._roster.add(replace(account.person, ids=ids), others)
        added[person] = account.person
        if account.row:
            self._roster.enrol_as(person, account.person.name)
        return id_

    def _with_anonymous_uploads(self, students: Sequence[TermRow]) -> set[str]:
        """Return the assignments that have an upload with no lasting id.

        A class in which no upload has one is refused, unless the term has only one assignment.
        """
        if len(self.out_of) < 2:
            return set()
        entries = [
            (entry, s.is_anonymous) for s in students for entry in s.entries if entry.has_grade
        ]
        anonymous = {
            entry.folder: entry.assignment for entry, is_anonymous in entries if is_anonymous
        }
        known = {entry.folder for entry, is_anonymous in entries if not is_anonymous}
        if folder := min(anonymous.keys() - known, default=""):
            raise UserError(
                f"The students of {folder} have no ids that last beyond that assignment, and a "
                "name alone cannot tell who is who. Once any anonymous marking has ended, give it "
                "an export that names them: "
                f"logitlab gradebook {quote_for_shell(folder)} EXPORT.csv"
            )
        return set(anonymous.values())

    def _row(
        self, student: TermRow, with_anonymous_uploads: set[str], may_be_split: bool
    ) -> list[Cell]:
        """Return one student's row of term.csv."""
        totals, remarks = _totals(student)
        held = [name for name in self.for_credit if totals.get(name, 0) is None]
        absent = [name for name in self.for_credit if name not in totals]
        excused = [name for name in self.for_credit if totals.get(name) == EXCUSED]
        doubts = self._doubts_about_absence(student, absent, with_anonymous_uploads)
        for title, names in ("Held back", held), ("No work found", absent), ("Excused", excused):
            if names:
                remarks.append(f"{title}: {', '.join(names)}.")
        if may_be_split:
            remarks.append("Another row has this name. If it is the same student, use `same_as`.")
        counted = [name for name in self.for_credit if name not in excused]
        earned = [total for name in counted if isinstance(total := totals.get(name), int | float)]
        mistakes = (f"{m} ({', '.join(where)})" for m, where in student.repeated_mistakes.items())
        return [
            student.key,
            student.person.name or student.key,
            *map(totals.get, self.out_of),
            round(sum(earned), 2),
            round(sum(self.out_of[name] for name in counted), 2),
            "no" if held or doubts else "yes",
            "; ".join(mistakes),
            " ".join([*remarks, *doubts]),
            *(_slip_days(student) if self._has_slip_days else ()),
        ]

    def _doubts_about_absence(
        self, student: TermRow, absent: list[str], with_anonymous_uploads: set[str]
    ) -> list[str]:
        """Return the reasons why the student may have work in an `absent` assignment after all."""
        doubts = [
            entry.doubt for entry in student.entries if entry.doubt and entry.assignment in absent
        ]
        may_be_theirs = with_anonymous_uploads - student.assignments
        if absent and student.is_anonymous:
            doubts.append("Has no id that lasts. Give `gradebook` an export that lists them.")
        elif unsure := [name for name in absent if name in may_be_theirs]:
            doubts.append(f"An upload without a lasting id may be theirs: {', '.join(unsure)}.")
        if unsure := [name for name in absent if name in self._with_refused_rows]:
            doubts.append(f"A refused row may be theirs: {', '.join(unsure)}.")
        return doubts


def _class_entry(standing: Standing, folder: str, id_: Id, is_anonymous: bool) -> _ClassEntry:
    total = EXCUSED if standing.is_excused else standing.grade.total
    return _ClassEntry(
        standing.rules.assignment,
        folder,
        id_,
        standing.key,
        has_grade=not standing.account.is_absent,
        total=total if standing.is_final else None,
        has_gone_out=standing.account.sent_grade is not None,
        is_anonymous=is_anonymous,
        slip=standing.lateness.slip,
        mistakes=tuple(dict.fromkeys(_mistakes(standing))),
        doubt=describe(standing.holds) if standing.account.is_absent else "",
    )


def _totals(student: TermRow) -> tuple[dict[str, float | str | None], list[str]]:
    """Return the student's total for each assignment, and remarks on any that conflict.

    Of two folders of one assignment, the one whose grade has gone out counts. Totals that still
    differ give None.
    """
    totals: dict[str, float | str | None] = {}
    remarks = []
    for assignment in dict.fromkeys(
        entry.assignment for entry in student.entries if entry.has_grade
    ):
        own = [
            entry for entry in student.entries if entry.has_grade and entry.assignment == assignment
        ]
        own = [entry for entry in own if entry.has_gone_out] or own
        totals[assignment] = own[0].total
        if any(entry.total != own[0].total for entry in own):
            totals[assignment] = None
            remarks.append(
                f"Has different grades in {' and '.join(entry.folder for entry in own)}."
            )
    return totals, remarks


def _slip_days(student: TermRow) -> list[Cell]:
    """Return the slip days used and left, or two empty cells while that is not known."""
    counts = [entry.slip for entry in student.entries if entry.slip]
    left = [slip.left for slip in counts if slip.left is not None]
    # A class that cannot tell does not matter if another says that none are left.
    if not left or (len(left) < len(counts) and min(left) > 0):
        return [None, None]
    return [counts[0].allowed - min(left), min(left)]


def _mistakes(standing: Standing) -> Iterator[str]:
    """Yield the ids of the mistakes in a student's code.

    Wrong choices are left out, since their ids are only letters.
    """
    for result in standing.result.exercises:
        if result.failure and result.code and standing.lost_on(result.name):
            for failure in (result.failure, *result.failure.others):
                if (found := failure.mistake or failure.cause) not in _TOO_GENERAL:
                    yield found
