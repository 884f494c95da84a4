"""What a class remembers between commands, in `state/class.json`. It holds facts, not grades."""

from enum import StrEnum

from msgspec import Struct, field

from logitlab.course.people import Id
from logitlab.grading.results import Result
from logitlab.intake.submission import UploadLabel
from logitlab.policy import Limits
from logitlab.sheets import ExportRow
from logitlab.sheets.quiz_answers import TypedRow

FORMAT = 3
NOT_KEPT = ""  # in place of the digest of an upload that was graded in format 1
FROM_LMS = 0  # in place of the number of a plain folder

Scores = dict[str, float | None]


class Doubt(StrEnum):
    """Why the upload that counts for a student may be the wrong one."""

    OLDER = "older"  # than the one that it replaced
    OLDER_ROW = "older row"  # of a quiz's answers, which had been corrected
    ORDER_UNKNOWN = "order unknown"  # nothing says that it is newer
    SUPPLIED_FIRST = "supplied first"  # it replaced a file that the instructor had supplied
    LATER_UNUSABLE = "later unusable"  # the supplied file counts, since a later upload is no use
    MAY_BE_LATER = "may be later"  # the supplied file is from before uploads were kept
    MAY_BE_REVISION = "may be revision"
    NOTHING_TO_REVISE = "nothing to revise"


class Replaced(Struct, frozen=True):
    """What counted for a student before their present upload."""

    student: UploadLabel
    own: str
    replacement: str | None
    earned: float | None  # by the checks; None if it could not be graded
    by: int  # the number of the download that replaced it, or 0 if --student did


class Handin(Struct, frozen=True):
    """What has been handed in under one key. Uploads are known by their digests."""

    student: UploadLabel
    own: str
    source: int = FROM_LMS  # the number of the plain folder that `own` came from
    replacement: str | None = None  # a file that the instructor supplied in its place
    replacement_source: int = FROM_LMS
    earlier: tuple[str, ...] = ()  # the uploads and replacements that no longer count
    doubt: Doubt | None = None
    replaced: Replaced | None = None
    download: int = 0  # the number of the last download from an LMS that held `own`
    file_time: str = ""  # of the newest file of `own`, as that download's zip gave it
    revises: str = ""  # a revision has a key of its own, and this is that of the first attempt
    typed: TypedRow | None = None  # the work itself, if it is a quiz's sheet

    @property
    def key(self) -> str:
        return self.student.key

    @property
    def current(self) -> str:
        return self.own if self.replacement is None else self.replacement

    def earns_less(self, result: Result) -> bool:
        """Whether its result is below that of the upload which it replaced."""
        return self.replaced is not None and result.earned < (self.replaced.earned or 0)


class RefusedRow(Struct, frozen=True):
    """A row of a quiz's answers that does not count."""

    row: TypedRow
    why: str

    def __str__(self) -> str:
        return f"{self.row.place}: {self.why}"


class KeptRow(Struct, frozen=True):
    """A student's row in the latest export that had one."""

    row: ExportRow
    export: str = ""  # the digest of that file; "" if an earlier format read it, without its cells
    upload: str | None = None  # the digest of their own upload when the row was read
    is_from_other_term: bool = False  # that upload came with students whom the export lacks
    was_left_out: bool = False  # by an earlier format's upload, for a reason that it did not store


class Grouping(Struct, frozen=True):
    """Who is in which group."""

    listed: dict[str, list[str]] = {}  # the instructor's list: each group's members, as typed
    exported: dict[str, str] = {}  # the group of each of the export's rows, by its id


class Occasion(Struct, frozen=True):
    """The uploads that stood when an entry of course.toml was first seen with this value."""

    value: str
    upload: str
    lateness: str = ""
    revisions: int = 0


class Returned(Struct, frozen=True):
    """A student's total as it last went out, in an upload or a feedback zip.

    The parts and the facts are those of their last final grade, with which a fall is compared.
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
    percent_off: float
    is_total_overridden: bool
    facts: list[tuple[str, str]]  # all that was meant for this student, each with what it affects
    uploaded: float | None = None  # the last total that was written for the gradebook
    version: int = 1  # how many different totals have gone out


class ClassState(Struct):
    assignment: str
    format: int = FORMAT
    config: str = ""  # the course.toml in force, relative to the class folder
    is_quiz: bool = False
    # What could not be worked out again. A change to any of these raises `serial`.
    handins: dict[str, Handin] = field(default_factory=dict)  # by key
    sources: dict[str, int] = field(default_factory=dict)  # the numbers of plain folders, by path
    downloads: list[str] = field(default_factory=list)  # their digests, in the order of arrival
    exports: list[str] = field(default_factory=list)  # likewise
    rows: list[KeptRow] = field(default_factory=list)
    grouping: Grouping = Grouping()
    occasions: dict[str, Occasion] = field(default_factory=dict)  # by table and entry
    confirmed: list[str] = field(default_factory=list)  # see Hold.confirmation
    returned: list[Returned] = field(default_factory=list)
    refused: list[RefusedRow] = field(default_factory=list)
    serial: int = 0
    facts_digest: str = ""
    # How the last `grade` went
    is_finished: bool = False
    unread: tuple[str, int] | None = None  # a download that was not taken in, and its size
    limits: Limits | None = None
    choices: tuple[tuple[str, ...], ...] = ((), ())  # its `leave_out` and `any_edition`
    conditions: str = ""  # see batch.conditions
    # What the last command showed and wrote
    scores: dict[str, Scores] = field(default_factory=dict)
    is_in_roster: bool = False
    told: list[str] = field(default_factory=list)  # digests of notices
    written: dict[str, str] = field(default_factory=dict)  # the digest of each file

    @property
    def facts(self) -> list[object]:
        """All that could not be worked out again."""
        uploads = [self.handins, self.sources, self.downloads, self.exports]
        settled = [self.occasions, self.confirmed, self.returned]
        return [*uploads, self.rows, self.grouping, *settled, *self.refused]

    @property
    def first_attempts(self) -> dict[str, Handin]:
        """The hand-ins that are not revisions, by key."""
        return {key: handin for key, handin in self.handins.items() if not handin.revises}
