"""A question that is judged by otter's own tests, which run among the student's variables.

As under otter, the whole notebook is run, and a question's tests follow its last check cell. A test
may change what later cells see, so all of a notebook's tests share one run, which is theirs alone.
"""

import dataclasses
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import ClassVar, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from ..calling.caller import LocalRunner, is_started
from ..calling.cpu_limit import DRAWING_SECONDS
from ..environment.lacks import Limit
from ..judging.judge import Judge
from ..judging.results import CheckResult, ExerciseResult
from ..judging.work import KernelWork, Key, Prerequisites, SavedWork, SecondLooks, Work
from ..kernel.display import Feedback
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.arguments import encode
from ..plain_data.printing import printable
from ..plain_data.values import Names, Raised, Stopped, Value, plain
from ..running.otter_test import run_otters_test
from ..running.run import Job, Run, Trouble
from ..running.wire import Batch
from ..source.statements import Code, Statement, python_name, split
from ..suites.verdict import MAX_OTHERS, Failure, describe_stop
from .base import Automatic, Exercise, LessonView

MAX_LINES = 12  # that are shown of a test, and of what it gave
_PASSED = plain(True)  # the outcome of a test that passes
_SEED_GENERATORS = '__import__("numpy").random.seed({0}), __import__("random").seed({0})'


class OtterTest(Struct, frozen=True):
    """One of a question's tests."""

    code: str  # a doctest, or a function that raises
    points: float
    is_hidden: bool
    success_message: str = ""
    failure_message: str = ""


class OtterConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """The settings that all of a lesson's tests share."""

    ok_format: bool = True  # True if the tests are doctests, False if functions that raise
    show_hidden: bool = False  # whether the feedback shows a hidden test that failed
    seed: int | None = None  # set before each cell
    seed_variable: str = ""  # if named, it is set to the seed, and no generator is seeded


class OtterTests(Automatic, tag=True, frozen=True):
    """A question with otter's tests, as a bank stores it."""

    tests: list[OtterTest]
    config: OtterConfig
    names: list[str]  # that the solution sets and the tests use
    all_or_nothing: bool  # one failed test loses all the points
    seconds: float  # for the tests together, and for each statement of the notebook
    withheld: int = 0  # in a public copy, the number of hidden tests that were left out
    has_own_run: ClassVar[bool] = True
    requirements: ClassVar[tuple[str, ...]] = ("otter-grader",)

    def public(self) -> Self:
        """Return a copy with only the public tests, and the number of hidden ones."""
        shown = [test for test in self.tests if not test.is_hidden]
        return replace(self, tests=shown, withheld=self.withheld + len(self.tests) - len(shown))

    def for_author(self) -> Self:
        """Return a copy whose feedback also shows the hidden tests."""
        return replace(self, config=replace(self.config, show_hidden=True))

    def slower(self, time_factor: float) -> Self:
        """Return a copy whose time limit is multiplied by `time_factor`."""
        return replace(self, seconds=self.seconds * time_factor)

    def judge(self, question: str, work: Work) -> "OtterJudge":
        """Return a new judge for one student's answer."""
        return OtterJudge(self, question, work)

    def answer_names(self, question: str) -> Sequence[str]:
        """Return the names that the solution sets and the tests use."""
        return self.names

    @property
    def may_pass_unanswered(self) -> bool:
        """True if the answer has names. The handout leaves those blank, so a pass is no leak."""
        return bool(self.names)

    def run_tests(self, call: Callable[[list[bytes]], list[Value]]) -> list[Value]:
        """Run the tests through `call`, and return an outcome for each.

        Tests after one that is stopped are never run, and get the same `Stopped` as their outcome.
        """
        calls = [encode([test.code, self.config.ok_format]) for test in self.tests]
        outcomes = call(calls) if calls else []
        not_run = len(calls) - len(outcomes)
        return outcomes + outcomes[-1:] * not_run

    def failure(self, outcomes: Sequence[Value]) -> Failure | None:
        """Return the first failed test with the next few, or None. Public tests come first."""
        failed = [at for at, outcome in enumerate(outcomes) if outcome != _PASSED]
        failed.sort(key=lambda at: self.tests[at].is_hidden)
        failures = [self._failure_of(at, outcomes[at]) for at in failed[: 1 + MAX_OTHERS]]
        return replace(failures[0], others=tuple(failures[1:])) if failures else None

    def title(self, at: int) -> str:
        """Return the title of the test at this index, such as "passes hidden test 2".

        Public and hidden tests are numbered separately, so that a handout has the same numbers.
        """
        is_hidden = self.tests[at].is_hidden
        number = sum(test.is_hidden == is_hidden for test in self.tests[: at + 1])
        return f"passes {'hidden' if is_hidden else 'public'} test {number}"

    def _failure_of(self, at: int, outcome: Value) -> Failure:
        """Return the failure of the test at this index. A hidden test normally shows no code."""
        test = self.tests[at]
        lines = test.code.split("\n")[:MAX_LINES]
        if test.is_hidden and not self.config.show_hidden:
            lines = []
        elif isinstance(outcome, Names):  # the lines in which the test says what was wrong
            lines = outcome.names[: 2 * MAX_LINES]
        elif isinstance(outcome, Raised):
            lines += filter(None, [outcome.place, outcome.error])
        if isinstance(outcome, Stopped):
            lines.append(describe_stop(outcome, self.seconds))
        return Failure(self.title(at), tuple(map(printable, lines)), test.failure_message)


@dataclasses.dataclass(frozen=True)
class Tested(Exercise):
    """The `Exercise` of a question that has otter's tests in the lesson, and no checks file."""

    kind: OtterTests
    hints: Sequence[str] = ()
    rests_on_data: ClassVar[bool] = True

    @property
    def worth(self) -> float:
        """The sum of the tests' points."""
        return round(sum(test.points for test in self.kind.tests), 6)

    def stored(self, asked: LessonView) -> OtterTests:
        """Return the tests as they were read from the lesson."""
        return self.kind


class _TestRun(NamedTuple):
    """One question's tests, as they went in one run."""

    outcomes: list[Value]  # one for each test
    troubles: list[Trouble]  # in the statements that the tests may depend on
    limit: Limit | None = None  # that a test met, even if the student's code caught the error


class OtterJudge(Judge):
    """Judges an answer by otter's tests, in runs of the notebook that it starts itself.

    The public outcomes come from a run without hidden tests, if students see them before the rest.
    """

    def __init__(self, kind: OtterTests, question: str, work: Work) -> None:
        super().__init__(question, kind.names, work)
        self.kind, self.public_kind = kind, kind.public()

    def look_at_check_cell(self) -> bool:
        """Do nothing, since the tests have a run of their own."""
        return False

    def look_at_end(self) -> None:
        """Do nothing. The public tests are run when their outcomes are first needed."""

    @cached_property
    def _public_run(self) -> _TestRun:
        """The outcomes of the public tests: in the kernel itself, or in a run of the saved file."""
        if not isinstance(self.work, KernelWork):
            return _shared_run(self.work, with_hidden=False, files={})[self.question]
        namespace, name = self.work.namespace, run_otters_test.__name__
        namespace[name] = partial(run_otters_test, namespace=namespace)
        try:
            runner = LocalRunner(namespace, name, self.kind.seconds, [])
            return _TestRun(self.public_kind.run_tests(runner.run), [])
        finally:
            del namespace[name]

    @property
    def is_started(self) -> bool:
        """Whether one of the answer's names is set, or it has none, or a public test passes."""
        if isinstance(work := self.work, KernelWork):
            is_written = any(is_started(name, work.namespace) for name in self.names)
        else:
            is_written = any(map(work.program.bindings, self.names))
        return is_written or not self.names or _PASSED in self._public_run.outcomes

    @property
    def public_failure(self) -> Failure | None:
        """The first public test that fails, or None."""
        return self.public_kind.failure(self._public_run.outcomes)

    def own_troubles(self) -> list[Trouble]:
        """Return what went wrong in the statements that the public tests may depend on."""
        return self._public_run.troubles

    def feedback(self, earlier_faults: Sequence[str]) -> Feedback:
        """Return the failed public tests, or else the author's messages for passing them."""
        if failure := self.public_failure:
            headline = self.kind.headline(failure, "")
            notes = [failure.advice] if failure.advice else []
            notes += earlier_faults
            return Feedback(
                "failed", self.question, headline, failure.example, notes, others=failure.others
            )
        notes = [test.success_message for test in self.public_kind.tests if test.success_message]
        if hidden := self.public_kind.withheld:
            notes.append(f"{_count_tests(hidden, 'hidden')} will be run after you hand in.")
        return dataclasses.replace(self.export_summary(()), paragraphs=notes)

    def export_summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        """Return the export's line, which counts the public tests."""
        if count := len(self.public_kind.tests):
            return Feedback("passed", self.question, f"passes {_count_tests(count, 'public')}")
        return Feedback("form only", self.question, "has no public test")

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult:
        """Run all the tests, hidden ones included, and return the points that they give."""
        kind, points = self.kind, key.points(self.question)
        test_run = _shared_run(self.work, with_hidden=True, files=key.graders_files)[self.question]
        pairs = list(zip(kind.tests, test_run.outcomes, strict=True))
        if not key.is_shown_early:  # then this run can give the public outcomes too, and save one
            public_outcomes = [outcome for test, outcome in pairs if not test.is_hidden]
            self._public_run = test_run._replace(outcomes=public_outcomes)
        checks = [
            CheckResult(kind.title(at), test.points, outcome == _PASSED)
            for at, (test, outcome) in enumerate(pairs)
        ]
        failure = kind.failure(test_run.outcomes)
        if kind.all_or_nothing:
            checks = [CheckResult("passes all its tests", points, not failure)]
        result = ExerciseResult(
            self.question,
            "failed" if failure else "passed",
            points,
            checks,
            failure,
            self.public_failure,
            hit_time_limit=any(type(got) is Stopped and got.cause == "time" for _, got in pairs),
            concern=self._concern(test_run),
            debrief=" ".join(t.success_message for t, got in pairs if got == _PASSED).strip(),
        )
        # "Not started" is shown early, where it would reveal that no hidden test earned a point.
        would_reveal_hidden = key.is_shown_early and self.public_kind.withheld
        if self.is_started or result.earned or not failure or would_reveal_hidden:
            return result
        return ExerciseResult(self.question, "not started", points, concern=result.concern)

    def _concern(self, test_run: _TestRun) -> str:
        """Return a note for staff if a limit or a lack of the grader's may have cost points."""
        for outcome in test_run.outcomes:
            if isinstance(outcome, Stopped):
                stop = describe_stop(outcome, self.kind.seconds)
                return f"A test of {self.question} met a limit that otter does not have: {stop}"
            if isinstance(outcome, Raised) and outcome.is_lack:
                return f"A test of {self.question} needs what the grader lacks: {outcome.error}"
        if test_run.limit:
            return f"A test of {self.question} met {test_run.limit}, which otter does not have."
        for trouble in test_run.troubles:
            if trouble.is_graders:
                start = f"{self.question} may depend on code that the grader could not run"
                return f"{start}: {trouble.message}"
        return ""


def _count_tests(count: int, kind: str) -> str:
    """Return words such as "1 public test" or "3 hidden tests"."""
    return f"{count} {kind} {'test' if count == 1 else 'tests'}"


def _shared_run(
    work: Work, *, with_hidden: bool, files: Mapping[str, bytes]
) -> dict[str, _TestRun]:
    """Return how each question's tests went. The notebook is run once for all their judges."""
    assert isinstance(work, SavedWork)
    kinds = {name: kind for name, kind in work.questions.items() if isinstance(kind, OtterTests)}
    if not with_hidden:
        kinds = {name: kind.public() for name, kind in kinds.items()}
    # Without hidden tests or extra files, the public run and the full one have the same key.
    key = OtterTests, sum(len(kind.tests) for kind in kinds.values()), bool(files)
    if key not in work.shared:
        work.shared[key] = _run_with_tests(work.job_for_whole_notebook(files), kinds)
    return dict(work.shared[key])


def _run_with_tests(job: Job, kinds: Mapping[str, OtterTests]) -> dict[str, _TestRun]:
    """Run the notebook, with each question's tests after its check cells, or else at the end."""
    config = next(iter(kinds.values())).config  # the same for all of a lesson's questions
    job = dataclasses.replace(
        job,
        statement_seconds=max(kind.seconds for kind in kinds.values()),
        modules=[*job.modules, "numpy", "otter"],
        is_strict=True,
        before_each_cell=_seeding_statements(config),
    )
    test_runs = {}
    with Run(job, {run_otters_test.__name__: [inspect.getsource(run_otters_test)]}) as run:
        for _, checked in run.take_steps():
            for name in map(python_name, checked):
                if name in kinds:
                    test_runs[name] = _run_tests_here(run, kinds[name])
        for name in sorted(kinds.keys() - test_runs):
            test_runs[name] = _run_tests_here(run, kinds[name])
    return test_runs


def _seeding_statements(config: OtterConfig) -> tuple[Statement, ...]:
    """Return the statements that set the seed before each cell, as otter does."""
    if config.seed is None:
        return ()
    if config.seed_variable:
        return split(Code("the seed", f"{config.seed_variable} = {config.seed}"))
    return split(Code("the seed", _SEED_GENERATORS.format(config.seed)))


def _run_tests_here(run: Run, kind: OtterTests) -> _TestRun:
    """Run one question's tests at the point that the run has reached."""

    def call(calls: list[bytes]) -> list[Value]:
        batch = Batch(run_otters_test.__name__, calls, [], kind.seconds, DRAWING_SECONDS)
        return run.call(batch)[0].outputs

    outcomes = kind.run_tests(call)
    limit = run.job.limits_met.pop(run_otters_test.__name__, None)
    code = " ".join(test.code for test in kind.tests)
    names = sorted({*kind.names, *re.findall(r"\w+", code)})
    return _TestRun(outcomes, run.troubles_affecting(names) if run.troubles else [], limit)
