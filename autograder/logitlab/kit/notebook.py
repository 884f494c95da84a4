"""The `grader` of a notebook. A handout's holds the public cases, and self-study's holds all."""

import sys
import warnings
from functools import cache
from pathlib import Path

from .calling.caller import Namespace
from .drills.cells import DrillCells
from .drills.handout import handout_practice
from .drills.practice import Practice
from .judging.judge import Judge
from .judging.live import LiveWork
from .kernel import check_cell
from .kernel.display import Feedback
from .kernel.forecast import version_note
from .kernel.guide import Guide
from .kernel.namespace import shell_of
from .public import FILE_NAME, PublicCases, from_text

KIT = Path(str(sys.modules[__package__].__file__)).parent  # in a clone, the code lies elsewhere
HANDOUT = KIT.parent

_ASK_THE_STAFF = (
    "Read the question and its check's message again, and try the check's example in a new cell. "
    "If you are still stuck, ask your course staff."
)


class Grader:
    """Checks and exports the notebook in which it is made."""

    def __init__(self) -> None:
        self._begin(sys._getframe(1).f_globals, public_cases(), HANDOUT)

    def _begin(self, namespace: Namespace, cases: PublicCases, data_folder: Path) -> None:
        self._namespace, self._cases, self._data_folder = namespace, cases, data_folder
        self._guide = Guide(namespace, cases, Path.cwd())
        self._guide.watch()
        self._drills = DrillCells(self._practice, has_display=shell_of(namespace) is not None)
        print(*version_note(cases.versions), end="")

    def check(self, name: object) -> Feedback | None:
        """Checks the answer to one question, as in `grader.check("mean")`."""
        return check_cell.check(name_in(name), self._work(), self._guide, self._assess)

    def hint(self, name: object = "") -> Feedback | None:
        """Says where to find help, since a class's handout holds no hints."""
        subject = name_in(name) or self._cases.assignment
        return Feedback("form only", subject, "has no hints in a class", (), [_ASK_THE_STAFF])

    def solution(self, name: object = "") -> Feedback | None:
        """Says where to find help, since a class's handout holds no solutions."""
        subject = name_in(name) or self._cases.assignment
        return Feedback("form only", subject, "has no solution in a class", (), [_ASK_THE_STAFF])

    def drill(self, name: object = "") -> None:
        """Shows a problem to practise on, from any drill or from the one that is named."""
        self._drills.drill(name_in(name))

    def answer(
        self, problem: object = None, *unnamed: object, a: object = "", b: object = ""
    ) -> None:
        """Answers a drill's problem by its number, as in `grader.answer(1, a="0.43")`."""
        # Unnamed, the 0,43 of a decimal comma would pass for two answers.
        self._drills.answer(None if unnamed else problem, a, b)

    def mastery(self) -> None:
        """Shows which drills are mastered."""
        self._drills.mastery()

    def export(self, notebook: str | None = None) -> Feedback | None:
        """Zips the saved notebook. Name its file only if the wrong one is picked."""
        from .handing_in.export import export

        with warnings.catch_warnings(action="ignore"):  # the student may have made them errors
            work, cases = self._work(), self._cases
            variables = (name for name, kind in work.questions.items() if kind.is_read_only)
            in_kernel = [check_cell.verdict_of(work.judge_of(n), work, cases) for n in variables]
            return export(cases, self._data_folder, self._guide.folder, notebook, in_kernel)

    def _practice(self) -> Practice:
        return handout_practice(KIT)

    def _work(self) -> LiveWork:
        cases = self._cases
        return LiveWork(self._namespace, cases.questions, self._data_folder, cases.handout_code)

    def _assess(self, judge: Judge, work: LiveWork) -> Feedback:
        return check_cell.assess_in_public(judge, work)


def name_in(typed: object) -> str:
    """A question's name, also if it is a function's whose quotes were forgotten."""
    return str(getattr(typed, "__name__", typed))


@cache
def public_cases() -> PublicCases:
    """The cases that lie beside this kit, in a handout."""
    return from_text((KIT / FILE_NAME).read_bytes(), PublicCases)


def check(name: str, namespace: Namespace) -> Feedback:
    """The public check of one question, in a namespace that need not have a `Grader`."""
    cases = public_cases()
    work = LiveWork(namespace, cases.questions, HANDOUT, cases.handout_code)
    guide = Guide(namespace, cases, Path.cwd())
    return check_cell.check(name, work, guide, check_cell.assess_in_public)


def require(name: str, env: Namespace) -> None:
    """The same check as an assertion, for otter's test files."""
    feedback = check(name, env)
    if feedback.state not in ("passed", "form only"):
        raise AssertionError(f"\n{feedback}")
