"""An instructor's folder, for tests of a class's bookkeeping that need hundreds of commands.

The commands run in this process, on real files. Only the grading of one notebook is stood in for:
`work(right, answer)` gets the first `right` exercises of hw1 right.
"""

import io
import re
from contextlib import chdir, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import typer
from msgspec import msgpack
from msgspec.structs import replace

import lms_downloads
import lms_gradebooks
from commands import grades, rows
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank, encode_bank, read_bank
from logitlab.build import assignments
from logitlab.classroom.similarity import comparing
from logitlab.classroom.storage import folder, snapshots
from logitlab.classroom.uploads import batch
from logitlab.cli import app
from logitlab.grading.results import Result
from logitlab.intake.submission import Unreadable
from logitlab.kit.judging.results import CheckResult, ExerciseResult
from logitlab.support.errors import UserError

WRITTEN = "likelihood_in_words"
AUTOMATIC = {q.name: q.points for q in default_bank("hw1").questions if q.is_automatic}
ALL = len(AUTOMATIC)
LATE_POLICY = """
timezone = "UTC"
late.percent_per_day = 10
[assignments.hw1]
due = 2027-01-15T12:00:00
"""
REMOVED = "np.in1d"  # work that names this loses its last right exercise after an upgrade
VERSIONS = {"numpy": "2.2"}
COMMAND = typer.main.get_command(app)


def work(right=ALL, answer="It is the chance of the data.", assignment="hw1"):
    code = "".join(f"def {name}(): return 1\n" for name in paths.course_questions()[assignment])
    return lms_downloads.notebook(code, lms_downloads.markdown(f"[[{right}|{answer}]]"))


def points(right):
    return sum(list(AUTOMATIC.values())[:right])


class Interrupted(BaseException):
    pass


def _grade(bank, document):
    if isinstance(document, Unreadable):
        return Result(bank.assignment, document.status, document.reason)
    right, answer = re.search(r"\[\[(\d+)\|(.*)]]", document.text, re.DOTALL).groups()
    right = int(right) - (REMOVED in document.text and VERSIONS["numpy"] != "2.2")
    automatic = {q.name: q.points for q in bank.questions if q.is_automatic}
    exercises = [
        ExerciseResult(name, "passed", worth, [CheckResult("is right", worth, at < right)])
        for at, (name, worth) in enumerate(automatic.items())
    ]
    written = {name: answer for name in bank.points if name not in automatic}
    return Result(
        bank.assignment, exercises=exercises, written=written, remarks=[*document.remarks]
    )


_BANKS = {}


def _read_bank(path, assignment_folder):
    if (data := path.read_bytes()) not in _BANKS:
        _BANKS[data] = read_bank(path)
    return replace(_BANKS[data], location=str(assignment_folder))


def _once_per_bank(function):
    results = {}

    def remembered(bank):
        if (content := msgpack.encode(replace(bank, location=""))) not in results:
            results[content] = function(bank)
        return results[content]

    return remembered


# Decoding, encoding and parsing the same bank again would take most of each command's time.
_encode_bank, _tasks_of = _once_per_bank(encode_bank), _once_per_bank(comparing.tasks_of)


def _grader(bank, *_, **__):
    return SimpleNamespace(bank=bank, close=lambda: None, grade=partial(_grade, bank))


@contextmanager
def interrupted_at(write):
    """Stops a command just before it would put its file number `write` in place."""
    real, done = Path.replace, []

    def put_in_place(path, target):
        if len(done) >= write:
            raise Interrupted  # at every later write too, as if the process had been killed
        done.append(path)
        return real(path, target)

    with mock.patch.object(Path, "replace", put_in_place):
        yield


class Course:
    def __init__(self, root, assignment="hw1", out="graded"):
        self.root, self.assignment, self.numpy = root, assignment, "2.2"
        root.mkdir(parents=True, exist_ok=True)
        self.out, self.folder = root / out, out
        self.sheet = self.out / "marks.csv"

    def run(self, *arguments, refused=False):
        """What the command printed, with its error if it is `refused`. None allows both."""
        printed = io.StringIO()
        stand_ins = {"open_sandbox": mock.Mock(), "image_if_needed": lambda *_, **__: None}
        stand_ins["installed_versions"] = lambda _: VERSIONS
        with (
            chdir(self.root),
            mock.patch.dict(VERSIONS, numpy=self.numpy),
            redirect_stdout(printed),
            mock.patch.multiple(batch, SubmissionGrader=_grader, **stand_ins),
            mock.patch.multiple(folder, read_bank=_read_bank),
            mock.patch.multiple(assignments, read_bank=_read_bank),
            mock.patch.multiple(snapshots, encode_bank=_encode_bank),
            mock.patch.multiple(comparing, tasks_of=_tasks_of),
        ):
            try:
                COMMAND.main(list(map(str, arguments)), standalone_mode=False)
            except UserError as error:
                if refused is False:
                    raise
                return f"{printed.getvalue()}{error}"
        assert not refused, printed.getvalue()
        return printed.getvalue()

    def grade(self, *more, **options):
        return self.run(
            "grade", self.assignment, *more, "--out", self.folder, "--jobs", 1, **options
        )

    def download(self, files, *more):
        lms_downloads.save_zip(self.root / "download.zip", files)
        return self.grade("download.zip", *more)

    def save(self, name, data):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return name

    def settings(self, text):
        self.save("course.toml", text)

    def export(self, system, people, **options):
        self.system = system
        build = lms_gradebooks.BUILDERS[system]
        worth = sum(default_bank(self.assignment).points.values())
        defaults = {"title": f"Homework {self.assignment[2:]}", "points": worth}
        return build(self.root / "export.csv", people, **defaults | options)

    def upload(self):
        """The grades that the LMS would import. `said` is what `gradebook` printed."""
        self.said = self.run("gradebook", self.folder, "export.csv")
        return lms_gradebooks.imported(self.system, self.out / "upload.csv")

    def column(self, name):
        return {key: row[name] for key, row in grades(self.out).items()}

    def feedback(self, key):
        return (self.out / "students" / key / "feedback.html").read_text("utf-8")

    def term(self, *folders):
        """The term's table, by key."""
        self.said = self.run("term", *folders or [self.folder])
        return {row["student"]: row for row in rows(self.root / "term.csv")}
