"""The steps in which any answer is judged. Each kind of question has its own subclass."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

from ..kernel.display import Feedback
from ..kernel.saved_verdicts import SavedVerdict
from ..running.run import Trouble
from ..source.statements import Statement
from ..suites.verdict import Failure
from .results import ExerciseResult
from .suites import SuiteJudge
from .work import Key, Prerequisites, SecondLooks, Work


class Judge(ABC):
    """Judges one student's answer to one question. `Automatic.judge` makes one.

    The engine calls these steps, in this order. A subclass must write all but `try_hidden`.

    1. `look_at_check_cell`, each time that a saved notebook's run reaches one of its check cells.
    2. `look_at_end`, once, after the last cell. In a kernel this is the only look.
    3. `is_started` and `public_failure`, which report what the looks found.

    A handout has no key, so it ends with one of these:

    4. `feedback`, for a check cell, or `export_summary`, for the export.

    The grader and self-study have the key, and go on with these:

    4. `try_hidden`, while the run of steps 1 and 2 is still alive.
    5. `result`, in the lesson's order of questions. The grader has closed that run by then.

    Students may see at once what steps 1 to 3 find, so those must use nothing secret. The methods
    after `result` are optional. For an answer that is held in variables, subclass `VariableJudge`,
    which has all these steps but `result`.
    """

    def __init__(self, question: str, names: Sequence[str], work: Work) -> None:
        self.question, self.work = question, work
        self.names = names  # of the functions or variables that hold the answer
        # Only a function's judge sets this. The search for a failure's causes starts from it.
        self.suite_judge: SuiteJudge | None = None

    @abstractmethod
    def look_at_check_cell(self) -> bool:
        """Try the public check on the answer as `self.work.place` has it now, and keep the outcome.

        Return True if there is an answer here. `SecondLooks` can then come back to this point.
        """

    @abstractmethod
    def look_at_end(self) -> None:
        """Try the public check at the notebook's end, or in a kernel now, and keep the outcome."""

    @property
    @abstractmethod
    def is_started(self) -> bool:
        """Whether any look found an answer."""

    @property
    @abstractmethod
    def public_failure(self) -> Failure | None:
        """Why the answer fails its public check, or None if it passed at any look."""

    @abstractmethod
    def feedback(self, earlier_faults: Sequence[str]) -> Feedback:
        """Return what the check cell shows for a started answer.

        `earlier_faults` has a sentence for each missing or failing piece of code that it uses.
        """

    @abstractmethod
    def export_summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        """Return the export's line for an answer that passes its public check.

        `shown` has the verdicts that the student has seen in their own kernel.
        """

    def try_hidden(self, key: Key) -> None:  # noqa: B027
        """Do any judging that needs both the key and the live run, such as calling a function."""

    @abstractmethod
    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        """Return the points and the reason for any loss, or None if there is nothing to judge.

        The answer may not be started. The score is what the result's `checks` earn, out of
        `key.points`. Put `public_failure` into the result too, since students may be shown it
        early.

        `again` runs the notebook again, for an answer that lost points. `earlier` names the earlier
        questions whose answers this one uses. A simple kind can ignore both.
        """

    def with_answer_saved(self, verdict: SavedVerdict) -> SavedVerdict:
        """Return a passing check cell's verdict, with what this kind saves of the answer added."""
        return verdict

    def own_troubles(self) -> list[Trouble] | None:
        """Return what went wrong in this judge's own run of the notebook. None if it has none."""
        return None

    @property
    def has_run_out_of_time(self) -> bool:
        """Whether a call of the answer was stopped at the time limit, at the last look."""
        return False

    def picture(self) -> bytes:
        """Return a PNG of the answer beside the expected one, or b"" if there is none to show."""
        return b""

    def deprecation_warnings(self) -> Sequence[str]:
        """Return the deprecation warnings that libraries gave while the answer was tried."""
        return ()

    def contradicted_pass(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """Return a saved pass for this very code, if the answer did not pass in this run."""
        if self.is_started and not self.public_failure:
            return None
        passes = (v for v in verdicts if v.question == self.question and v.passed)
        return next((saved for saved in passes if saved.matches_code_in(self.work.program)), None)

    def find_dispute(
        self, result: ExerciseResult, verdicts: Sequence[SavedVerdict], key: Key
    ) -> tuple[SavedVerdict | None, str] | None:
        """Return evidence that the student had a better answer than was graded, or None.

        The evidence is a pair: the saved pass if there is one, and a comparison in words or "". The
        grade then waits for a person.
        """
        saved_pass = self.contradicted_pass(verdicts)
        return (saved_pass, "") if saved_pass else None

    def may_need_skipped_cells(
        self, skipped: Sequence[Statement], verdicts: Sequence[SavedVerdict]
    ) -> bool:
        """Return whether lost points may be due to the lesson's statements that this run skipped.

        If so, the grader runs the whole lesson and judges the answer again.
        """
        return False

    def fits_identity(self, identity: str) -> tuple[bool, bool]:
        """Return whether the answer passes in public under this id: (at any look, at the last).

        If a notebook held several ids, the one that the most answers fit is the one that counts.
        """
        return False, False


def prerequisites(
    used: Collection[str], earlier: Mapping[str, tuple[Sequence[str], ExerciseResult]]
) -> Prerequisites:
    """Find the earlier questions whose answers are among the names `used`, as right or wrong.

    `earlier` has the answer's names and the result of each earlier question with a model answer.
    One that passed only with model answers in place (by follow-through) counts as wrong.
    """
    found = Prerequisites([], [])
    for question, (names, result) in earlier.items():
        if any(name in used for name in names):
            if result.state == "passed" and not result.followed_through:
                found.right.append(question)
            else:
                found.wrong.append(question)
    return found


def notes_on_unstarted(earlier: Prerequisites, results: Mapping[str, ExerciseResult]) -> list[str]:
    """Return a sentence for each prerequisite that is not started."""
    return [
        f"It uses {question}, which is not started."
        for question in earlier.wrong
        if question in results and results[question].state == "not started"
    ]
