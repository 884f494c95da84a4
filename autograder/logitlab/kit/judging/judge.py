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
    """Follows one student's answer to one question.

    First come the looks, which use only what is public. A handout stops there, with `feedback` or
    `summary`. With a key, `try_hidden` and `result` follow.
    """

    def __init__(self, question: str, names: Sequence[str], work: Work) -> None:
        self.question, self.work = question, work
        self.names = names  # of the functions or variables that hold the answer
        self.suite_judge: SuiteJudge | None = None  # of a function, for the search for causes

    @abstractmethod
    def look_at_check_cell(self) -> bool:
        """Tries the public check here. True if there was an answer worth coming back to."""

    @abstractmethod
    def look_at_end(self) -> None:
        """Tries the public check at the notebook's end, or in a kernel as it is now."""

    @property
    @abstractmethod
    def is_started(self) -> bool:
        """Whether any look found an answer."""

    @property
    @abstractmethod
    def public_failure(self) -> Failure | None:
        """None if a started answer passed its public check at any look."""

    @abstractmethod
    def feedback(self, unsound: Sequence[str]) -> Feedback:
        """What its check cell shows. `unsound` names faults of the earlier answers that it uses."""

    @abstractmethod
    def summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        """The export's line for an answer that passes. `shown` is what the student has seen."""

    def try_hidden(self, key: Key) -> None:  # noqa: B027
        """Tries what must be tried while the first run is still alive."""

    @abstractmethod
    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        """The points and the reason. None if there is nothing to judge."""

    def verdict(self, verdict: SavedVerdict) -> SavedVerdict:
        """Adds to a check cell's verdict what this kind saves of the answer."""
        return verdict

    def own_troubles(self) -> list[Trouble] | None:
        """What went wrong behind the answer, if this judge runs the notebook for itself."""
        return None

    @property
    def has_run_out_of_time(self) -> bool:
        """Whether a call of the answer was stopped at the time limit, at the last look."""
        return False

    def picture(self) -> bytes:
        """A PNG of the answer beside the target, if the question has one and they differ."""
        return b""

    def outdated(self) -> Sequence[str]:
        """What the libraries said, during the looks, that they will stop supporting."""
        return ()

    def contradicted(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """A tick that the notebook shows for this very code, and that this run did not get."""
        if self.is_started and not self.public_failure:
            return None
        ticks = (v for v in verdicts if v.question == self.question and v.passed)
        return next((tick for tick in ticks if tick.is_about(self.work.program)), None)

    def disputed(
        self, result: ExerciseResult, verdicts: Sequence[SavedVerdict], key: Key
    ) -> tuple[SavedVerdict | None, str] | None:
        """A sign that the student had a better answer: any tick, and any comparison in words."""
        tick = self.contradicted(verdicts)
        return (tick, "") if tick else None

    def may_need_skipped_cells(
        self, skipped: Sequence[Statement], verdicts: Sequence[SavedVerdict]
    ) -> bool:
        """Whether lost points may be due to the lesson's statements that this run left out."""
        return False

    def fits_identity(self, identity: str) -> tuple[bool, bool]:
        """Whether it passes its public check under that id: at any look, and at the last."""
        return False, False


def prerequisites(
    used: Collection[str], earlier: Mapping[str, tuple[Sequence[str], ExerciseResult]]
) -> Prerequisites:
    """`earlier` has the names and the result of each earlier question that has a model answer.

    One that passed only by follow-through is wrong as written.
    """
    found = Prerequisites([], [])
    for question, (names, result) in earlier.items():
        if any(name in used for name in names):
            is_right = result.state == "passed" and not result.followed_through
            (found.right if is_right else found.wrong).append(question)
    return found


def waiting_notes(earlier: Prerequisites, results: Mapping[str, ExerciseResult]) -> list[str]:
    """A sentence for each prerequisite that is not started."""
    return [
        f"It uses {question}, which is not started."
        for question in earlier.wrong
        if question in results and results[question].state == "not started"
    ]
