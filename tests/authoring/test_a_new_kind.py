"""A new kind of question is one file."""

import json
import os
import shutil
import subprocess
import sys

from commands import grades, logitlab, write_class
from logitlab.assignment import paths
from own_course import QUESTION, OwnCourse

ORDERING = '''
"""The student puts letters in order, and earns a share for each that is in its place."""

from dataclasses import dataclass

from msgspec.structs import replace

from ..judging.results import CheckResult, ExerciseResult
from ..plain_data.values import Text
from ..suites.verdict import Failure
from .base import Automatic, Exercise
from .choice import ChoiceJudge


@dataclass
class Ordering(Exercise):
    key: str
    hints = ()
    worth = 4

    def stored(self, asked):
        return Order(self.key)


class Order(Automatic, tag=True, frozen=True):
    key: str

    def public(self):
        return replace(self, key="".join(sorted(self.key)))

    def judge(self, question, work):
        return OrderJudge(self, question, work)

    def chosen(self, answer):
        is_whole = isinstance(answer, Text) and sorted(answer.text) == sorted(self.key)
        return list(answer.text) if is_whole else []


class OrderJudge(ChoiceJudge):
    def form_failure(self, reading):
        return None if self.options.chosen(reading.value) else Failure("has each letter once")

    def result(self, key, again, earlier):
        pairs = zip(self.options.chosen(self.reading.value), self.options.key)
        checks = [CheckResult(f"has {right} in its place", 1, a == right) for a, right in pairs]
        failure = None if all(check.passed for check in checks) else Failure("is in order")
        return ExerciseResult(self.question, "failed" if failure else "passed", 4, checks, failure)
'''


def test_a_kind_in_one_new_file_is_released_checked_and_graded(tmp_path):
    package = shutil.copytree(paths.PACKAGE, tmp_path / "new/packages/logitlab")
    (package / "kit/kinds/sample_kind.py").write_text(ORDERING, "utf-8")
    course, env = OwnCourse(tmp_path), os.environ | {"PYTHONPATH": str(package.parent)}
    asked = QUESTION.format(
        name="steps", text="Sort.", solution='steps = "cadb"  # SOLUTION', kind=""
    )
    course.write("lesson.py", f"# %% [markdown]\n# # Steps\n{asked}")
    checks = "from logitlab.kit.kinds.sample_kind import Ordering\nexercise = Ordering('cadb')"
    course.write("checks/steps.py", checks)
    logitlab("release", "lab", "--out", "release", cwd=tmp_path, env=env)

    check = "import labkit.notebook as n; print(n.check('steps', {'steps': 'abdd'}))"
    handout = tmp_path / "release/student"
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", check], cwd=handout)
    assert "has each letter once" in said.decode()
    assert "cadb" not in json.dumps((handout / "labkit/public.cases").read_text("utf-8"))

    write_class(tmp_path / "class", {"student-017": course.work(steps='steps = "cabd"')})
    logitlab("grade", "lab", "class", "--out", "out", "--jobs", 1, cwd=tmp_path, env=env)
    assert grades(tmp_path / "out")["student-017"]["total"] == "2"
