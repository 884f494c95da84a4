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
    name: str
    points: float
    judged_by: AnyKind
    hints: list[str]
    prompt: str
    model_answer: str
    model_code: list[Code]  # the model answer with all that it needs, for follow-through credit
    checks_digest: str  # where it and the judge's are unchanged, the cases are kept
    edition: str = ""  # see build/editions.py
    sources_digest: str = ""

    @property
    def is_automatic(self) -> bool:
        """Whether it is judged without a person."""
        return isinstance(self.judged_by, Automatic)

    @property
    def is_function(self) -> bool:
        """Whether the answer is called, and not read."""
        return self.judged_by.called is not None


class Bank(Struct, frozen=True, dict=True, omit_defaults=True):
    assignment: str
    title: str
    seed: int
    questions: list[Question]
    handout_code: list[str]  # the statements that every student is given
    libraries: Libraries = Libraries()
    judge_digest: str = ""  # the CASES_VERSION that drew it; empty in format 1
    sources_digest: str = ""
    # These are set after reading, and never stored.
    location: str = ""  # of the assignment's checks and data
    left_out: tuple[Question, ...] = ()
    any_edition: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return Path(self.location)

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        return paths.given_files(self.folder)

    @property
    def identity_variable(self) -> str:
        """The one that picks a student's own data, or "" if no question is about such data."""
        return next(filter(None, (k.identity_variable for k in self.automatic().values())), "")

    @cached_property
    def answer_names(self) -> set[str]:
        """The questions' names, and those of all the functions and variables that they ask for."""
        kinds = self.automatic().items()
        return {*self.points, *(name for of, kind in kinds for name in kind.answer_names(of))}

    @property
    def rubrics(self) -> dict[str, Rubric]:
        """The written questions."""
        kinds = {question.name: question.judged_by for question in self.questions}
        return {name: kind for name, kind in kinds.items() if isinstance(kind, Rubric)}

    @property
    def points(self) -> dict[str, float]:
        return {question.name: question.points for question in self.questions}

    def question(self, name: str) -> Question:
        return next(question for question in self.questions if question.name == name)

    def automatic(self, time_factor: float = 1.0) -> dict[str, Automatic]:
        """Every question but the written ones, with its time limit multiplied."""
        kinds = {question.name: question.judged_by for question in self.questions}
        return {n: k.slower(time_factor) for n, k in kinds.items() if isinstance(k, Automatic)}

    def as_set(self, leave_out: Collection[str], any_edition: Collection[str]) -> Self:
        """The bank under these two settings of course.toml.

        The model answers of questions that are left out count as the handout's code.
        """
        left_out = tuple(q for q in self.questions if q.name in leave_out)
        supplied = [Code("", q.model_answer) for q in left_out if q.is_automatic]
        return replace(
            self,
            questions=[q for q in self.questions if q.name not in leave_out],
            handout_code=self.handout_code + [s.code.source for c in supplied for s in split(c)],
            left_out=left_out,
            any_edition=tuple(any_edition),
        )


def encode_bank(bank: Bank) -> bytes:
    assert not bank.left_out
    return _HEADER % FORMAT + b"\n" + to_text(replace(bank, location=""))


def decode_bank(data: bytes, source: Path, folder: Path) -> Bank:
    """`source` is named in messages, and `folder` holds the assignment."""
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
    return decode_bank(path.read_bytes(), path, folder or path.parent)


def default_bank(assignment: str, own: Path | None = None) -> Bank:
    """The one in the assignment's folder, which must be fresh."""
    path = paths.assignment_folder(assignment, own) / paths.BANK
    if not path.exists() or not is_fresh(bank := read_bank(path)):
        raise UserError(
            f"The cases of {assignment} are missing, or older than its lesson, its checks, its "
            f"data or logitlab itself. Run `logitlab build {assignment}`."
        )
    return bank


def is_fresh(bank: Bank) -> bool:
    stored = {"": bank.sources_digest} | {q.name: q.sources_digest for q in bank.questions}
    return bank.assignment == bank.folder.name.lower() and stored == sources_digests(bank.folder)
