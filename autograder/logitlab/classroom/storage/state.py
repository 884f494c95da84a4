"""What a class remembers between commands, in `state/class.json`.

It holds facts, and never a grade to build on. The fields' names are part of the stored format.
"""

from enum import StrEnum

from msgspec import Struct, field

from logitlab.course.people import Id
from logitlab.grading.results import Result
from logitlab.intake.submission import UploadLabel
from logitlab.policy import Limits
from logitlab.sheets import ExportRow
from logitlab.sheets.quiz_answers import TypedRow

FORMAT = 3
NOT_KEPT = ""  # stands for the digest of an upload of format 1, which kept no uploads
FROM_LMS = 0  # the `source` of an upload that an LMS named. Plain folders are numbered from 1

# Points by question, plus the extra entries of grades/changes.py.
Scores = dict[str, float | None]


class UploadDoubt(StrEnum):
    """Why the upload that counts for a student may be the wrong one."""

    OLDER = "older"  # it seems older than the upload that it replaced
    OLDER_ROW = "older row"  # a quiz's row is back to what it was before a correction
    ORDER_UNKNOWN = "order unknown"  # nothing shows that it is the newer upload
    SUPPLIED_FIRST = "supplied first"  # it replaced a file that the instructor had supplied
    LATER_UNUSABLE = "later unusable"  # the supplied file counts, since a later upload is no use
    # The supplied file counts, but is from before uploads were kept, so the student's upload may be
    # newer.
    MAY_BE_LATER = "may be later"
    MAY_BE_REVISION = "may be revision"  # it was taken for a revision without --revision
    # It came with --revision, but became the first attempt.
    NOTHING_TO_REVISE = "nothing to revise"


class ReplacedUpload(Struct, frozen=True):
    """The upload that counted for a student before their present one."""

    student: UploadLabel
    own: str  # as in Handin, like `replacement`
    replacement: str | None
    earned: float | None  # by the checks; None if it could not be graded
    by: int  # the number of the download that replaced it, or 0 if --student did


class Handin(Struct, frozen=True):
    """All that has been handed in under one key. Each upload is identified by its digest."""

    student: UploadLabel  # what the download says of the upload: key, name, ids and time
    own: str  # the digest of the student's own upload
    source: int = FROM_LMS  # the number of the plain folder that `own` came from, or FROM_LMS
    replacement: str | None = None  # the digest of a file that the instructor supplied instead
    replacement_source: int = FROM_LMS  # the number of the folder that `replacement` came from
    # Digests of the uploads and replacements that no longer count.
    earlier: tuple[str, ...] = ()
    doubt: UploadDoubt | None = None
    replaced: ReplacedUpload | None = None
    download: int = 0  # the number of the last download from an LMS that had this student
    file_time: str = ""  # when the newest file of `own` was saved, by that download
    revises: str = ""  # if this is a revision, the key of the first attempt
    # In a quiz, the row of typed answers, which is the work itself.
    typed: TypedRow | None = None

    @property
    def key(self) -> str:
        """The name of this hand-in in grades.csv and in the class's folders."""
        return self.student.key

    @property
    def counting_digest(self) -> str:
        """The digest of the upload that counts: the replacement, or else the student's own."""
        return self.own if self.replacement is None else self.replacement

    def earns_less_than_replaced(self, result: Result) -> bool:
        """Return whether `result` earns less than the upload that this hand-in replaced."""
        return self.replaced is not None and result.earned < (self.replaced.earned or 0)


class RefusedRow(Struct, frozen=True):
    """A row of a quiz's answers that does not count."""

    row: TypedRow
    why: str

    def __str__(self) -> str:
        return f"{self.row.place}: {self.why}"


class StoredRow(Struct, frozen=True):
    """A student's row in the latest gradebook export that listed them."""

    row: ExportRow
    # The digest of that export. It is "" if an earlier format stored the row, without its cells.
    export: str = ""
    upload: str | None = None  # the digest of their own upload when the row was read
    # That upload came in a download whose students the export mostly lacks.
    is_from_other_term: bool = False
    # An earlier format left this row out of upload.csv, and did not store why.
    was_left_out: bool = False


class Grouping(Struct, frozen=True):
    """Who is in which group."""

    listed: dict[str, list[str]] = {}  # the instructor's list: each group's members, as typed
    exported: dict[str, str] = {}  # the group of each of the export's rows, by its id


class OverrideTarget(Struct, frozen=True):
    """Which upload an override, or a stated hand-in time, was written for.

    It is recorded when the entry of course.toml is first seen with this value.
    """

    value: str  # the entry's value, as text
    upload: str  # the upload's digest, or one of the stand-ins in grades/override_targets.py
    lateness: str = ""  # the upload's `UploadLabel.lateness`, for an entry about time
    revisions: int = 0  # how many the student had handed in, for an override


class SentGrade(Struct, frozen=True):
    """A student's total as it last went out, in upload.csv or a feedback zip.

    The fields from `points` to `facts` describe their latest final grade, which may be newer than
    `total`. grades/sent_grades.py compares a lower grade with them.
    """

    key: str
    ids: list[Id]  # of the student
    work: str  # the key of the first attempt
    upload: str  # its digest
    total: float
    out_of: float
    points: Scores
    max_points: dict[str, float]
    days_charged: int  # late days beyond extensions and slip days
    percent_off: float  # the late penalty
    is_total_overridden: bool
    # The overrides, marks and hand-in times, each as (part of the grade, description).
    facts: list[tuple[str, str]]
    uploaded: float | None = None  # the last total that was written for the gradebook
    version: int = 1  # how many different totals have gone out


class ClassState(Struct):
    """The content of class.json."""

    assignment: str
    format: int = FORMAT
    config: str = ""  # the course.toml in force, relative to the class folder
    is_quiz: bool = False
    # Facts that could not be worked out again. A change to any of these raises `serial`.
    handins: dict[str, Handin] = field(default_factory=dict)  # by key
    sources: dict[str, int] = field(default_factory=dict)  # the numbers of plain folders, by path
    downloads: list[str] = field(default_factory=list)  # their digests, in the order of arrival
    exports: list[str] = field(default_factory=list)  # digests of gradebook exports, likewise
    rows: list[StoredRow] = field(default_factory=list)  # from all those exports
    grouping: Grouping = Grouping()
    occasions: dict[str, OverrideTarget] = field(default_factory=dict)  # by "table/student"
    confirmed: list[str] = field(default_factory=list)  # each `Hold.confirmation` given so far
    returned: list[SentGrade] = field(default_factory=list)  # the grades that have gone out
    refused: list[RefusedRow] = field(default_factory=list)  # rows of a quiz's answers
    serial: int = 0  # tells which of two copies of the state is the newer
    facts_digest: str = ""  # of `facts`, when they were last saved
    # How the last `grade` went
    is_finished: bool = False
    # The path and number of uploads of a download whose reading was interrupted.
    unread: tuple[str, int] | None = None
    limits: Limits | None = None
    choices: tuple[tuple[str, ...], ...] = ((), ())  # its `leave_out` and `any_edition`
    conditions: str = ""  # see `grading_conditions` in uploads/batch.py
    # What the last command showed and wrote
    scores: dict[str, Scores] = field(default_factory=dict)  # by student's key
    is_in_roster: bool = False  # whether roster.json has ever listed this class
    told: list[str] = field(default_factory=list)  # digests of the notices that were printed
    # The digest of each output file, by its path.
    written: dict[str, str] = field(default_factory=dict)

    @property
    def facts(self) -> list[object]:
        """The fields that could not be worked out again if they were lost."""
        uploads = [self.handins, self.sources, self.downloads, self.exports]
        settled = [self.occasions, self.confirmed, self.returned]
        return [*uploads, self.rows, self.grouping, *settled, *self.refused]

    @property
    def first_attempts(self) -> dict[str, Handin]:
        """The hand-ins that are not revisions, by key."""
        return {key: handin for key, handin in self.handins.items() if not handin.revises}
