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
from ..source.statements import Code, python_name, split
from ..suites.verdict import MAX_OTHERS, Failure, describe_stop
from .base import Asked, Automatic, Exercise

MAX_LINES = 12  # that are shown of a test, and of what it gave
_PASSED = plain(True)
_SEED_GENERATORS = '__import__("numpy").random.seed({0}), __import__("random").seed({0})'


class OtterTest(Struct, frozen=True):
    code: str  # a doctest, or a function that raises
    points: float
    is_hidden: bool
    success_message: str = ""
    failure_message: str = ""


class OtterConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """What holds for all of a lesson's tests."""

    ok_format: bool = True  # doctests, and not functions that raise
    show_hidden: bool = False  # whether the feedback shows a hidden test that failed
    seed: int | None = None  # set before each cell
    seed_variable: str = ""  # gets the seed, in place of NumPy and `random`


class OtterTests(Automatic, tag=True, frozen=True):
    """One question's tests."""

    tests: list[OtterTest]
    config: OtterConfig
    names: list[str]  # that the solution sets and the tests use
    all_or_nothing: bool
    seconds: float  # for the tests together, and for each statement of the notebook
    withheld: int = 0  # the number of hidden tests, where they are left out
    runs_alone: ClassVar[bool] = True
    requirements: ClassVar[tuple[str, ...]] = ("otter-grader",)

    def public(self) -> Self:
        shown = [test for test in self.tests if not test.is_hidden]
        return replace(self, tests=shown, withheld=self.withheld + len(self.tests) - len(shown))

    def for_author(self) -> Self:
        return replace(self, config=replace(self.config, show_hidden=True))

    def slower(self, time_factor: float) -> Self:
        return replace(self, seconds=self.seconds * time_factor)

    def judge(self, question: str, work: Work) -> "OtterJudge":
        return OtterJudge(self, question, work)

    def answer_names(self, question: str) -> Sequence[str]:
        return self.names

    @property
    def may_pass_unanswered(self) -> bool:
        return bool(self.names)  # which the handout leaves blank, so the tests are only weak

    def tried(self, call: Callable[[list[bytes]], list[Value]]) -> list[Value]:
        """What each test gives. Those after one that is stopped count as stopped too."""
        calls = [encode([test.code, self.config.ok_format]) for test in self.tests]
        outcomes = call(calls) if calls else []
        return outcomes + outcomes[-1:] * (len(calls) - len(outcomes))

    def failure(self, outcomes: Sequence[Value]) -> Failure | None:
        """The first test that failed, with the next few. Public ones come first."""
        failed = [at for at, outcome in enumerate(outcomes) if outcome != _PASSED]
        failed.sort(key=lambda at: self.tests[at].is_hidden)
        failures = [self._failure_of(at, outcomes[at]) for at in failed[: 1 + MAX_OTHERS]]
        return replace(failures[0], others=tuple(failures[1:])) if failures else None

    def title(self, at: int) -> str:
        """Public and hidden tests are counted apart, so that a handout has the same numbers."""
        is_hidden = self.tests[at].is_hidden
        number = sum(test.is_hidden == is_hidden for test in self.tests[: at + 1])
        return f"passes {'hidden' if is_hidden else 'public'} test {number}"

    def _failure_of(self, at: int, outcome: Value) -> Failure:
        test = self.tests[at]
        lines = test.code.split("\n")[:MAX_LINES]
        if test.is_hidden and not self.config.show_hidden:
            lines = []
        elif isinstance(outcome, Names):
            lines = outcome.names[: 2 * MAX_LINES]
        elif isinstance(outcome, Raised):
            lines += filter(None, [outcome.place, outcome.error])
        if isinstance(outcome, Stopped):
            lines.append(describe_stop(outcome, self.seconds))
        return Failure(self.title(at), tuple(map(printable, lines)), test.failure_message)


@dataclasses.dataclass(frozen=True)
class Tested(Exercise):
    """A question whose lesson has a block of tests, and no checks file."""

    kind: OtterTests
    hints: Sequence[str] = ()
    rests_on_data: ClassVar[bool] = True

    @property
    def worth(self) -> float:
        return round(sum(test.points for test in self.kind.tests), 6)

    def stored(self, asked: Asked) -> OtterTests:
        return self.kind


class _Look(NamedTuple):
    """One question's tests, as they went in one run."""

    outcomes: list[Value]
    troubles: list[Trouble]  # of the statements that they may depend on
    limit: Limit | None = None  # that they met, even if the student's code caught the error


class OtterJudge(Judge):
    """Nothing that is shown early comes from a run that has seen a hidden test."""

    def __init__(self, kind: OtterTests, question: str, work: Work) -> None:
        super().__init__(question, kind.names, work)
        self.kind, self.public_kind = kind, kind.public()

    def look_at_check_cell(self) -> bool:
        return False

    def look_at_end(self) -> None:
        pass

    @cached_property
    def _public(self) -> _Look:
        if not isinstance(self.work, KernelWork):
            return _shared_run(self.work, with_hidden=False, files={})[self.question]
        namespace, name = self.work.namespace, run_otters_test.__name__
        namespace[name] = partial(run_otters_test, namespace=namespace)
        try:
            runner = LocalRunner(namespace, name, self.kind.seconds, [])
            return _Look(self.public_kind.tried(runner.run), [])
        finally:
            del namespace[name]

    @property
    def is_started(self) -> bool:
        if isinstance(work := self.work, KernelWork):
            is_written = any(is_started(name, work.namespace) for name in self.names)
        else:
            is_written = any(map(work.program.bindings, self.names))
        return is_written or not self.names or _PASSED in self._public.outcomes

    @property
    def public_failure(self) -> Failure | None:
        return self.public_kind.failure(self._public.outcomes)

    def own_troubles(self) -> list[Trouble]:
        return self._public.troubles

    def feedback(self, unsound: Sequence[str]) -> Feedback:
        if failure := self.public_failure:
            headline, notes = self.kind.headline(failure, ""), [*filter(None, [failure.advice])]
            notes += unsound
            return Feedback(
                "failed", self.question, headline, failure.example, notes, others=failure.others
            )
        notes = [test.success_message for test in self.public_kind.tests if test.success_message]
        if hidden := self.public_kind.withheld:
            notes.append(f"{_tests(hidden, 'hidden')} will be run after you hand in.")
        return dataclasses.replace(self.summary(()), paragraphs=notes)

    def summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        if count := len(self.public_kind.tests):
            return Feedback("passed", self.question, f"passes {_tests(count, 'public')}")
        return Feedback("form only", self.question, "has no public test")

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult:
        kind, points = self.kind, key.points(self.question)
        look = _shared_run(self.work, with_hidden=True, files=key.graders_files)[self.question]
        pairs = list(zip(kind.tests, look.outcomes, strict=True))
        if not key.is_shown_early:  # which saves a run
            self._public = look._replace(outcomes=[got for t, got in pairs if not t.is_hidden])
        checks = [
            CheckResult(kind.title(at), test.points, outcome == _PASSED)
            for at, (test, outcome) in enumerate(pairs)
        ]
        failure = kind.failure(look.outcomes)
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
            concern=self._concern(look),
            debrief=" ".join(t.success_message for t, got in pairs if got == _PASSED).strip(),
        )
        # That state is shown early, where it must tell nothing of the hidden tests.
        may_tell = key.is_shown_early and self.public_kind.withheld
        if self.is_started or result.earned or not failure or may_tell:
            return result
        return ExerciseResult(self.question, "not started", points, concern=result.concern)

    def _concern(self, look: _Look) -> str:
        for outcome in look.outcomes:
            if isinstance(outcome, Stopped):
                stop = describe_stop(outcome, self.kind.seconds)
                return f"A test of {self.question} met a limit that otter does not have: {stop}"
            if isinstance(outcome, Raised) and outcome.is_lack:
                return f"A test of {self.question} needs what the grader lacks: {outcome.error}"
        if look.limit:
            return f"A test of {self.question} met {look.limit}, which otter does not have."
        for trouble in (trouble for trouble in look.troubles if trouble.is_graders):
            start = f"{self.question} may depend on code that the grader could not run"
            return f"{start}: {trouble.message}"
        return ""


def _tests(count: int, kind: str) -> str:
    return f"{count} {kind} {'test' if count == 1 else 'tests'}"


def _shared_run(work: Work, *, with_hidden: bool, files: Mapping[str, bytes]) -> dict[str, _Look]:
    """Runs the notebook with every question's tests, once for all their judges."""
    assert isinstance(work, SavedWork)
    kinds = {name: kind for name, kind in work.questions.items() if isinstance(kind, OtterTests)}
    if not with_hidden:
        kinds = {name: kind.public() for name, kind in kinds.items()}
    key = OtterTests, sum(len(kind.tests) for kind in kinds.values()), bool(files)
    if key not in work.shared:
        work.shared[key] = _run_with_tests(work.job_alone(files), kinds)
    return dict(work.shared[key])


def _run_with_tests(job: Job, kinds: Mapping[str, OtterTests]) -> dict[str, _Look]:
    config, looks = next(iter(kinds.values())).config, {}
    seeding = f"{config.seed_variable} = {{0}}" if config.seed_variable else _SEED_GENERATORS
    seed = () if config.seed is None else split(Code("the seed", seeding.format(config.seed)))
    job = dataclasses.replace(
        job,
        statement_seconds=max(kind.seconds for kind in kinds.values()),
        modules=[*job.modules, "numpy", "otter"],
        is_strict=True,
        before_each_cell=seed,
    )
    with Run(job, {run_otters_test.__name__: [inspect.getsource(run_otters_test)]}) as run:
        for _, checked in run.take_steps():
            for name in filter(kinds.__contains__, map(python_name, checked)):
                looks[name] = _look(run, kinds[name])
        return looks | {name: _look(run, kinds[name]) for name in sorted(kinds.keys() - looks)}


def _look(run: Run, kind: OtterTests) -> _Look:
    def call(calls: list[bytes]) -> list[Value]:
        batch = Batch(run_otters_test.__name__, calls, [], kind.seconds, DRAWING_SECONDS)
        return run.call(batch)[0].outputs

    outcomes, limit = kind.tried(call), run.job.limits_met.pop(run_otters_test.__name__, None)
    code = " ".join(test.code for test in kind.tests)
    names = sorted({*kind.names, *re.findall(r"\w+", code)})
    return _Look(outcomes, run.troubles_behind(names) if run.troubles else [], limit)
