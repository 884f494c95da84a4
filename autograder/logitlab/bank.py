"""The case bank: one assignment with every case drawn and every expected value worked out.

Hypothesis draws differently from version to version, so a seed alone would not repeat a grading.
The bank is therefore stored, and every command reads the stored one.
"""

import hashlib
import zlib
from pathlib import Path

from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import replace

from logitlab import paths
from logitlab.errors import UserError
from logitlab.kit.public import Options, OwnData, PublicQuestion
from logitlab.kit.statements import Code
from logitlab.kit.suite import Suite

FORMAT = 1
_HEADER = b"logitlab bank %d\n"


class ChoiceKey(Struct, tag=True, frozen=True):
    key: list[str]
    several: bool
    explanations: dict[str, str]  # for every option


class PersonalSuite(Struct, tag=True, frozen=True):
    """An answer about the student's own data. Its hidden cases are worked out while grading."""

    suite: Suite
    identity: str  # the variable that holds the student's id
    form: str = ""  # the source of the public check of its form


class Rubric(Struct, tag=True, frozen=True):
    criteria: list[tuple[float, str]]  # points, and what earns them

    def lines(self, worth: float) -> list[str]:
        """The criteria, with their points scaled to what the instructor has made it worth."""
        scale = worth / sum(points for points, _ in self.criteria)
        return [f"[{round(points * scale, 2):g}] {text}" for points, text in self.criteria]


class Question(Struct, frozen=True):
    name: str
    points: float
    judged_by: Suite | ChoiceKey | PersonalSuite | Rubric
    hints: list[str]
    prompt: str
    model_answer: str
    model_code: list[Code]  # a function with all that it needs, for follow-through credit
    checks_digest: str

    @property
    def is_automatic(self) -> bool:
        return not isinstance(self.judged_by, Rubric)

    def as_asked(self, time_factor: float = 1.0) -> PublicQuestion:
        """What a run needs to know of it. A function's hidden cases are still in it."""
        match self.judged_by:
            case ChoiceKey(_, several, explanations):
                return Options(list(explanations), several)
            case PersonalSuite(suite, identity, form):
                return OwnData(replace(suite, seconds=suite.seconds * time_factor), identity, form)
            case Suite() as suite:
                return replace(suite, seconds=suite.seconds * time_factor)
        raise ValueError(f"{self.name} is marked by a person")


class Bank(Struct, frozen=True):
    assignment: str
    title: str
    seed: int
    questions: list[Question]
    handout_code: list[str]  # the statements that every student is given
    master_digest: str

    @property
    def identity_variable(self) -> str:
        """The one that picks a student's own data, or "" if no question is about such data."""
        personal = (q.judged_by for q in self.questions if isinstance(q.judged_by, PersonalSuite))
        return next((judged_by.identity for judged_by in personal), "")

    @property
    def points(self) -> dict[str, float]:
        return {question.name: question.points for question in self.questions}


def encode_bank(bank: Bank) -> bytes:
    return _HEADER % FORMAT + zlib.compress(msgpack.encode(bank), 9)


def read_bank(path: Path) -> Bank:
    header, newline, body = path.read_bytes().partition(b"\n")
    if header + newline != _HEADER % FORMAT:
        raise UserError(f"{path} is not a case bank of format {FORMAT}. Is logitlab up to date?")
    try:
        return msgpack.decode(zlib.decompress(body), type=Bank)
    except (zlib.error, DecodeError) as error:
        raise UserError(f"The case bank {path} is damaged: {error}") from error


def default_bank_path(assignment: str) -> Path:
    return paths.BANKS / f"{assignment}.bank"


def default_bank(assignment: str) -> Bank:
    path = default_bank_path(assignment)
    if not path.exists() or not is_fresh(bank := read_bank(path)):
        raise UserError(
            f"The master or the checks of {assignment} have changed since its cases were drawn. "
            f"Run `logitlab build {assignment}`."
        )
    return bank


def is_fresh(bank: Bank) -> bool:
    return bank.master_digest == master_digest(bank.assignment) and all(
        question.checks_digest == checks_digest(bank.assignment, question.name)
        for question in bank.questions
    )


def master_digest(assignment: str) -> str:
    return _digest([paths.MASTERS / f"{assignment}.py"])


def checks_digest(assignment: str, question: str) -> str:
    folder = paths.CHECKS / assignment
    return _digest([folder / f"{question}.py", *sorted(folder.glob("_*.py"))])


def _digest(files: list[Path]) -> str:
    text = "".join(file.read_text("utf-8") for file in files if file.exists())
    return hashlib.sha256(text.encode()).hexdigest()[:16]
