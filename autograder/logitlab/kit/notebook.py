"""The `grader` object that a student calls in a notebook, and the check for otter's test files.

A handout's grader has only the public cases. Self-study subclasses it to judge with all cases.
"""

import sys
from functools import cache
from pathlib import Path

from .calling.caller import Namespace
from .calling.warning_settings import our_warnings_hidden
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

# The handout's `labkit` folder. This file may lie elsewhere: in a clone, handouts share one kit.
KIT = Path(str(sys.modules[__package__].__file__)).parent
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
        """Attach to the notebook's globals, and warn if its versions differ from the grader's."""
        self._namespace, self._cases, self._data_folder = namespace, cases, data_folder
        self._guide = Guide(namespace, cases, Path.cwd())
        self._guide.watch()
        self._drills = DrillCells(self._practice, has_display=shell_of(namespace) is not None)
        print(*version_note(cases.versions), end="")

    def check(self, name: object) -> Feedback | None:
        """Checks the answer to one question, as in `grader.check("mean")`."""
        return check_cell.check(name_from_argument(name), self._work(), self._guide, self._assess)

    def hint(self, name: object = "") -> Feedback | None:
        """Says where to find help, since a class's handout holds no hints."""
        subject = name_from_argument(name) or self._cases.assignment
        return Feedback("form only", subject, "has no hints in a class", (), [_ASK_THE_STAFF])

    def solution(self, name: object = "") -> Feedback | None:
        """Says where to find help, since a class's handout holds no solutions."""
        subject = name_from_argument(name) or self._cases.assignment
        return Feedback("form only", subject, "has no solution in a class", (), [_ASK_THE_STAFF])

    def drill(self, name: object = "") -> None:
        """Shows a problem to practise on, from any drill or from the one that is named."""
        self._drills.drill(name_from_argument(name))

    def answer(
        self, problem: object = None, *unnamed: object, a: object = "", b: object = ""
    ) -> None:
        """Answers a drill's problem by its number, as in `grader.answer(1, a="0.43")`."""
        # Answers must be given by name, or 0,43 with a decimal comma would be read as two answers.
        self._drills.answer(None if unnamed else problem, a, b)

    def mastery(self) -> None:
        """Shows which drills are mastered."""
        self._drills.mastery()

    def export(self, notebook: str | None = None) -> Feedback | None:
        """Save and zip the notebook for handing in, and run its public checks from the top.

        Name its file only if the wrong one is picked.
        """
        from .handing_in.export import export

        with our_warnings_hidden():
            work, cases = self._work(), self._cases
            in_kernel = [
                check_cell.verdict_of(work.judge_of(name), work, cases)
                for name, kind in work.questions.items()
                if kind.is_read_only
            ]
            return export(cases, self._data_folder, self._guide.folder, notebook, in_kernel)

    def _practice(self) -> Practice:
        return handout_practice(KIT)

    def _work(self) -> LiveWork:
        """Return a fresh view of the answers that the kernel holds now."""
        cases = self._cases
        return LiveWork(self._namespace, cases.questions, self._data_folder, cases.handout_code)

    def _assess(self, judge: Judge, work: LiveWork) -> Feedback:
        """Return the feedback on a started answer. Self-study overrides this to use all cases."""
        return check_cell.assess_in_public(judge, work)


def name_from_argument(typed: object) -> str:
    """Return the name that the student means, even if they passed the function without quotes."""
    return str(getattr(typed, "__name__", typed))


@cache
def public_cases() -> PublicCases:
    """Read the public cases that are stored in the handout's `labkit` folder."""
    return from_text((KIT / FILE_NAME).read_bytes(), PublicCases)


def check(name: str, namespace: Namespace) -> Feedback:
    """Run the public check of one question, in a namespace that need not have a `Grader`."""
    cases = public_cases()
    work = LiveWork(namespace, cases.questions, HANDOUT, cases.handout_code)
    guide = Guide(namespace, cases, Path.cwd())
    return check_cell.check(name, work, guide, check_cell.assess_in_public)


def require(name: str, env: Namespace) -> None:
    """Raise `AssertionError` unless the public check passes. otter's test files call this."""
    feedback = check(name, env)
    if feedback.state not in ("passed", "form only"):
        raise AssertionError(f"\n{feedback}")
