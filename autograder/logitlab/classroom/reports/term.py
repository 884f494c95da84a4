"""One table over several classes: each student's totals, and the mistakes that come back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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
from logitlab.support.files import quoted

# A blamed line or a crash may be any fault at all.
_TOO_GENERAL = {"", "line", "crash", "condition", "one_part", "factor", "offset"}
_TOO_GENERAL |= {"calls", "same_calls", "origin", "range", "assumes"}
EXCUSED = "excused"


@dataclass(frozen=True)
class _Line:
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
    mistakes: tuple[str, ...]
    doubt: str  # why it may be wrong that they have no work


@dataclass
class TermRow:
    """One student, over all the assignments."""

    person: Person
    lines: list[_Line] = field(default_factory=list)

    @property
    def key(self) -> str:
        return min(self.lines, key=lambda line: not line.has_grade).key

    @property
    def is_anonymous(self) -> bool:
        return all(line.is_anonymous for line in self.lines)

    @property
    def assignments(self) -> set[str]:
        """Those whose download or export has them."""
        return {line.assignment for line in self.lines}

    @property
    def persisting(self) -> dict[str, list[str]]:
        """The mistakes that they made in several assignments, each with those assignments."""
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for line in self.lines:
            for mistake in line.mistakes:
                found[mistake][line.assignment] = None
        return {mistake: list(where) for mistake, where in found.items() if len(where) > 1}


class Term:
    """Add each class, and then ask for the rows. Only ids join students, never a name."""

    def __init__(self) -> None:
        self.out_of: dict[str, float] = {}
        self.for_credit: list[str] = []
        self._roster = Roster()
        self._lines: list[_Line] = []
        self._has_slip_days = False
        self._with_refused_rows: set[str] = set()

    def add(self, room: OpenClass, published: Published) -> None:
        """Take in one class's standings, and the students of its exports who have none."""
        assignment, folder = published.assignment, str(room.folder.root)
        if self.out_of.setdefault(assignment, published.out_of) != published.out_of:
            raise UserError(
                f"{folder} and another folder of {assignment} are out of different points."
            )
        if room.is_for_credit and assignment not in self.for_credit:
            self.for_credit.append(assignment)
        self._has_slip_days |= room.rules.has_slip_days
        if room.state.refused:
            self._with_refused_rows.add(assignment)
        added: dict[Person, Person] = {}  # this class's record of each, by the term's
        for standing in [*published.standings, *published.absent]:
            if person := standing.account.person:
                id_ = self._join(standing.account, assignment, added)
                is_anonymous = published.accounts.is_anonymous(person)
                self._lines.append(_line(standing, folder, id_, is_anonymous))

    def students(self) -> list[TermRow]:
        """In the order of their keys."""
        rows: dict[Person, TermRow] = {}
        for line in self._lines:
            person = self._roster.having(line.id)[0]
            rows.setdefault(person, TermRow(person)).lines.append(line)
        return sorted(rows.values(), key=lambda row: row.key.casefold())

    def rows(self) -> list[list[Cell]]:
        """The header, and a row for each student."""
        students = self.students()
        nameless = self._with_anonymous_uploads(students)
        namesakes: defaultdict[tuple[str, ...], list[set[str]]] = defaultdict(list)
        for student in students:
            namesakes[name_words(student.person.name)].append(student.assignments)
        last = ["total", "out_of", "complete", "persisting_mistakes", "remarks"]
        if self._has_slip_days:
            last += ["slip_days_used", "slip_days_left"]
        rows: list[list[Cell]] = [["student", "name", *self.out_of, *last]]
        for student in students:
            others = namesakes[name_words(student.person.name)] if student.person.name else []
            may_be_split = any(map(student.assignments.isdisjoint, others))
            rows.append(self._row(student, nameless, may_be_split))
        return rows

    def _join(self, account: Account, assignment: str, added: dict[Person, Person]) -> Id:
        """Put the account's person into the term's roster, and return an id that finds them."""
        assert account.person
        id_ = Id("line", str(len(self._lines)), "term")
        ids = [*account.person.ids, id_]
        if account.handin and account.work == account.key:  # it may be in two folders
            ids.append(Id("upload", f"{account.key} {account.handin.own}", assignment))
        # Two students of one class are never one, but one student may have two uploads in it.
        others = (
            {p for p in added if added[p] is not account.person} if account.other_uploads else added
        )
        person = self._roster.add(replace(account.person, ids=ids), others)
        added[person] = account.person
        if account.row:
            self._roster.rename(person, account.person.name)
        return id_

    def _with_anonymous_uploads(self, students: Sequence[TermRow]) -> set[str]:
        """The assignments that have such uploads. A whole class of them is refused."""
        if len(self.out_of) < 2:
            return set()
        lines = [(line, s.is_anonymous) for s in students for line in s.lines if line.has_grade]
        anonymous = {line.folder: line.assignment for line, is_anonymous in lines if is_anonymous}
        known = {line.folder for line, is_anonymous in lines if not is_anonymous}
        if folder := min(anonymous.keys() - known, default=""):
            raise UserError(
                f"The students of {folder} have no ids that last beyond that assignment, and a "
                "name alone cannot tell who is who. Once any anonymous marking has ended, give it "
                f"an export that names them: logitlab gradebook {quoted(folder)} EXPORT.csv"
            )
        return set(anonymous.values())

    def _row(self, student: TermRow, nameless: set[str], may_be_split: bool) -> list[Cell]:
        totals, remarks = _totals(student)
        held = [name for name in self.for_credit if totals.get(name, 0) is None]
        absent = [name for name in self.for_credit if name not in totals]
        excused = [name for name in self.for_credit if totals.get(name) == EXCUSED]
        doubts = [line.doubt for line in student.lines if line.doubt and line.assignment in absent]
        if absent and student.is_anonymous:
            doubts.append("Has no id that lasts. Give `gradebook` an export that lists them.")
        elif unsure := [name for name in absent if name in nameless - student.assignments]:
            doubts.append(f"An upload without a lasting id may be theirs: {', '.join(unsure)}.")
        if unsure := [name for name in absent if name in self._with_refused_rows]:
            doubts.append(f"A refused row may be theirs: {', '.join(unsure)}.")
        for title, names in ("Held back", held), ("No work found", absent), ("Excused", excused):
            if names:
                remarks.append(f"{title}: {', '.join(names)}.")
        if may_be_split:
            remarks.append("Another row has this name. If it is the same student, use `same_as`.")
        counted = [name for name in self.for_credit if name not in excused]
        earned = [total for name in counted if isinstance(total := totals.get(name), int | float)]
        mistakes = (f"{m} ({', '.join(where)})" for m, where in student.persisting.items())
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


def _line(standing: Standing, folder: str, id_: Id, is_anonymous: bool) -> _Line:
    total = EXCUSED if standing.is_excused else standing.grade.total
    return _Line(
        standing.rules.assignment,
        folder,
        id_,
        standing.key,
        has_grade=not standing.account.is_absent,
        total=total if standing.is_final else None,
        has_gone_out=standing.account.returned is not None,
        is_anonymous=is_anonymous,
        slip=standing.lateness.slip,
        mistakes=tuple(dict.fromkeys(_mistakes(standing))),
        doubt=describe(standing.holds) if standing.account.is_absent else "",
    )


def _totals(student: TermRow) -> tuple[dict[str, float | str | None], list[str]]:
    """By assignment, with remarks. Of two folders, the one whose grade has gone out counts."""
    totals: dict[str, float | str | None] = {}
    remarks = []
    for assignment in dict.fromkeys(line.assignment for line in student.lines if line.has_grade):
        own = [line for line in student.lines if line.has_grade and line.assignment == assignment]
        own = [line for line in own if line.has_gone_out] or own
        totals[assignment] = own[0].total
        if any(line.total != own[0].total for line in own):
            totals[assignment] = None
            remarks.append(f"Has different grades in {' and '.join(line.folder for line in own)}.")
    return totals, remarks


def _slip_days(student: TermRow) -> list[Cell]:
    """Used and left, or two empty cells while that is not known."""
    counts = [line.slip for line in student.lines if line.slip]
    left = [slip.left for slip in counts if slip.left is not None]
    if not left or (len(left) < len(counts) and min(left)):
        return [None, None]
    return [counts[0].allowed - min(left), min(left)]


def _mistakes(standing: Standing) -> Iterator[str]:
    """The mistakes in a student's code. Wrong choices are left out: their ids are only letters."""
    for result in standing.result.exercises:
        if result.failure and result.code and standing.lost_on(result.name):
            for failure in (result.failure, *result.failure.others):
                if (found := failure.mistake or failure.cause) not in _TOO_GENERAL:
                    yield found
