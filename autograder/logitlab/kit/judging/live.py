"""The answers in a student's running kernel, as the `Work` that a judge is given."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ..calling.caller import LocalRunner, Namespace
from ..calling.watching import replacing
from ..kernel.history import History
from ..kernel.namespace import read_variable
from ..kinds import Automatic
from ..plain_data.values import MAX_ENTRIES, Value
from ..source.program import Program
from ..suites.suite import Suite
from .judge import Judge
from .variables import identity_in


class Kernel:
    """The `Place` where a running kernel's answers are read and called.

    Any `models` are model functions, by name, that stand in for the student's during each call.
    """

    def __init__(self, namespace: Namespace, models: Namespace | None = None) -> None:
        self.namespace, self.models = namespace, models or {}

    def read(self, name: str, max_entries: int = MAX_ENTRIES) -> Value:
        """Return a variable as plain data, with the labels of any table in it."""
        return read_variable(self.namespace, name, max_entries)

    def runner(self, suite: Suite) -> LocalRunner:
        """Return a runner that calls the suite's function, with a fresh time limit."""
        return _RunnerWithModels(self.namespace, suite, self.models)


class _RunnerWithModels(LocalRunner):
    """A runner that swaps model functions into the namespace for each batch of calls."""

    def __init__(self, namespace: Namespace, suite: Suite, models: Namespace) -> None:
        super().__init__(namespace, suite.name, suite.seconds, suite.forbidden)
        self.namespace, self.models = namespace, models

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Make the calls with the models in place, and then put the student's functions back."""
        with replacing(self.namespace, self.models):
            return super().run(batch)


class LiveWork:
    """The `Work` of a kernel at one moment. It caches, so make a new one for each check.

    `folder` holds the assignment's `data`, and `handout_code` the statements that students get.
    """

    def __init__(
        self,
        namespace: Namespace,
        questions: Mapping[str, Automatic],
        folder: Path,
        handout_code: Collection[str],
    ) -> None:
        self.namespace, self.questions, self.folder = namespace, questions, folder
        self.place, self.handout_code = Kernel(namespace), handout_code
        self._judges: dict[str, Judge] = {}

    def judge_of(self, question: str) -> Judge:
        """Return the question's judge, which has already tried the public check."""
        if question not in self._judges:
            self._judges[question] = self.questions[question].judge(question, self)
            self._judges[question].look_at_end()
        return self._judges[question]

    @cached_property
    def history(self) -> History:
        """What the kernel has run."""
        return History(self.namespace, frozenset(self.handout_code))

    @property
    def program(self) -> Program:
        """The statements that the kernel has run, without those that later ones replaced."""
        return self.history.program

    @property
    def asked_for(self) -> set[str]:
        """The names that the lesson asks the student to set: all answers, and the id."""
        kinds = self.questions
        names = {name for question in kinds for name in kinds[question].answer_names(question)}
        return names | {kind.identity_variable for kind in kinds.values()}

    @cached_property
    def identity(self) -> str:
        """The id that picks the student's own data, or ""."""
        variables = filter(None, (kind.identity_variable for kind in self.questions.values()))
        return next((identity_in(self.place.read(name)) for name in variables), "")

    def uses(self, names: Iterable[str]) -> Collection[str]:
        """Return the global names that these names depend on, themselves included."""
        return self.program.needs(names).names

    def own_functions(self, name: str) -> list[str]:
        """Return the source of a function, and then of the student's own helpers that it calls."""
        return self.program.own_functions(name, self.questions)

    def has_run_past_check(self, question: str) -> bool:
        """Return False, since a kernel has no earlier look to compare with."""
        return False

    def is_unchanged_since_check(self, question: str) -> bool:
        """Return False, since a kernel has no earlier look to compare with."""
        return False
