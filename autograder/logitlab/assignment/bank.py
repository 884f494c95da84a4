"""The case bank: one assignment with every case drawn and every expected value worked out.

Hypothesis draws differently from version to version, so a seed alone would not repeat a grading.
The bank is therefore stored, and every command reads the stored one.
"""

import zlib
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec import Struct, msgpack
from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.digests import sources_digests
from logitlab.kit.environment.libraries import Libraries
from logitlab.kit.kinds import AnyKind, Automatic
from logitlab.kit.kinds.written import Rubric
from logitlab.kit.public import from_text, to_text
from logitlab.kit.source.statements import Code, split
from logitlab.support.errors import UserError

FORMAT = 2
_HEADER = b"logitlab bank %d"


class Question(Struct, frozen=True):
    """One question of a bank: its text, its model answer, and how it is judged."""

    name: str
    points: float
    judged_by: AnyKind
    hints: list[str]
    prompt: str
    model_answer: str
    model_code: list[Code]  # the model answer with all that it needs, for follow-through credit
    checks_digest: str  # a build keeps the cases while this and `Bank.judge_digest` are unchanged
    edition: str = ""  # "WORDING-CHECKS", two digests: see build/editions.py
    sources_digest: str = ""  # of its cells and checks files, to tell when the bank is stale

    @property
    def is_automatic(self) -> bool:
        """Whether it is judged without a person."""
        return isinstance(self.judged_by, Automatic)

    @property
    def is_function(self) -> bool:
        """Whether the answer is a function that the checks call."""
        return self.judged_by.function_suite is not None


class Bank(Struct, frozen=True, dict=True, omit_defaults=True):
    """All the questions of one assignment, with their cases for one seed."""

    assignment: str
    title: str
    seed: int
    questions: list[Question]
    handout_code: list[str]  # the statements that every student is given
    libraries: Libraries = Libraries()
    judge_digest: str = ""  # the CASES_VERSION that drew it; empty in format 1
    sources_digest: str = ""  # of what all questions share, such as the data
    # These are set after reading, and never stored.
    location: str = ""  # of the assignment's checks and data
    left_out: tuple[Question, ...] = ()  # by course.toml; these are not in `questions`
    any_edition: tuple[str, ...] = ()  # questions that are graded whichever handout was used

    @property
    def folder(self) -> Path:
        """The folder that holds the assignment's checks and data."""
        return Path(self.location)

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        """The files that students get beside the notebook, by their paths from it."""
        return paths.given_files(self.folder)

    @property
    def identity_variable(self) -> str:
        """The variable whose value picks a student's own data, or "" if no question has any."""
        for kind in self.automatic().values():
            if kind.identity_variable:
                return kind.identity_variable
        return ""

    @cached_property
    def answer_names(self) -> set[str]:
        """The questions' names, and those of all the functions and variables that they ask for."""
        names = {question.name for question in self.questions}
        for question, kind in self.automatic().items():
            names.update(kind.answer_names(question))
        return names

    @property
    def rubrics(self) -> dict[str, Rubric]:
        """The rubric of each written question, by the question's name."""
        kinds = {question.name: question.judged_by for question in self.questions}
        return {name: kind for name, kind in kinds.items() if isinstance(kind, Rubric)}

    @property
    def points(self) -> dict[str, float]:
        """What each question is worth by default, by its name."""
        return {question.name: question.points for question in self.questions}

    def question(self, name: str) -> Question:
        """Return the question with this name, which must be in the bank."""
        return next(question for question in self.questions if question.name == name)

    def automatic(self, time_factor: float = 1.0) -> dict[str, Automatic]:
        """Return the kind of each question that is judged without a person, by its name.

        Each kind's time limits are multiplied by `time_factor`.
        """
        kinds = {question.name: question.judged_by for question in self.questions}
        return {n: k.slower(time_factor) for n, k in kinds.items() if isinstance(k, Automatic)}

    def with_settings(self, leave_out: Collection[str], any_edition: Collection[str]) -> Self:
        """Return a copy of the bank with these two settings of course.toml applied.

        The model answers of questions that are left out count as the handout's code.
        """
        left_out = tuple(q for q in self.questions if q.name in leave_out)
        answers = [Code("", q.model_answer) for q in left_out if q.is_automatic]
        supplied = [statement.code.source for answer in answers for statement in split(answer)]
        return replace(
            self,
            questions=[q for q in self.questions if q.name not in leave_out],
            handout_code=self.handout_code + supplied,
            left_out=left_out,
            any_edition=tuple(any_edition),
        )


def encode_bank(bank: Bank) -> bytes:
    """Return the contents of the bank's file. No question may be left out of it."""
    assert not bank.left_out
    return _HEADER % FORMAT + b"\n" + to_text(replace(bank, location=""))


def decode_bank(data: bytes, source: Path, folder: Path) -> Bank:
    """Return the bank in a file's contents, of either format, or raise `UserError`.

    `source` is the file to name in messages, and `folder` holds the assignment.
    """
    header, _, body = data.partition(b"\n")
    try:
        if header.strip() == _HEADER % FORMAT:
            return replace(from_text(body, Bank), location=str(folder))
        if header == _HEADER % 1:
            return replace(msgpack.decode(zlib.decompress(body), type=Bank), location=str(folder))
    except (zlib.error, ValueError) as error:
        raise UserError(f"The case bank {source} is damaged: {error}") from error
    raise UserError(f"{source} is not a case bank of format {FORMAT}. Is logitlab up to date?")


def read_bank(path: Path, folder: Path | None = None) -> Bank:
    """Read a bank's file. Its assignment is in `folder`, or else beside the file."""
    return decode_bank(path.read_bytes(), path, folder or path.parent)


def default_bank(assignment: str, own: Path | None = None) -> Bank:
    """Return the bank in the assignment's folder. Raise `UserError` if it is missing or stale.

    `own` is the instructor's folder of assignments, as in `paths.assignments`.
    """
    path = paths.assignment_folder(assignment, own) / paths.BANK
    if not path.exists() or not is_fresh(bank := read_bank(path)):
        raise UserError(
            f"The cases of {assignment} are missing, or older than its lesson, its checks, its "
            f"data or logitlab itself. Run `logitlab build {assignment}`."
        )
    return bank


def is_fresh(bank: Bank) -> bool:
    """Return whether the bank was built from its assignment's folder as that is at present."""
    stored = {"": bank.sources_digest} | {q.name: q.sources_digest for q in bank.questions}
    return bank.assignment == bank.folder.name.lower() and stored == sources_digests(bank.folder)
