"""Reach the answers in one student's program, each through a child of its own."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from logitlab.bank import Bank, PersonalSuite
from logitlab.kit.suite import Suite
from logitlab.kit.values import Stopped, Value, plain
from logitlab.program.slices import Program
from logitlab.program.statements import split
from logitlab.sandbox.pool import Sandbox
from logitlab.sandbox.session import Session
from logitlab.submission import Code

SECONDS_TO_READ_A_VARIABLE = 3


@dataclass(frozen=True)
class SandboxRunner:
    session: Session
    suite: Suite
    value: Value | None = None  # of a variable that has been read already

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        if self.value is None:
            return self.session.call(self.suite.name, batch, self.suite.forbidden)
        return [self.value] * (1 if isinstance(self.value, Stopped) else len(batch))

    @property
    def problems(self) -> list[str]:
        return self.session.problems


class Answers:
    def __init__(self, program: Program, bank: Bank, sandbox: Sandbox) -> None:
        self.program, self.sandbox = program, sandbox
        self.models = {q.name: q.model_code for q in bank.questions if q.model_code}
        self.personal = [
            q.judged_by.suite.name for q in bank.questions if isinstance(q.judged_by, PersonalSuite)
        ]
        self._fatal: dict[Code, str] = {}
        self._session: Session | None = None
        self._analyses: dict[frozenset[str], tuple[Session, dict[str, Value]]] = {}

    def runner(self, suite: Suite, replaced: Collection[str] = ()) -> SandboxRunner:
        """Ends the last runner's child. `replaced` functions give way to the model answers."""
        if suite.name in self.personal:
            return self._personal_runner(suite, frozenset(replaced))
        imports = ["pandas"] if suite.takes_pandas else []
        return SandboxRunner(self._open([suite.name], suite.seconds, imports, replaced), suite)

    def _personal_runner(self, suite: Suite, replaced: frozenset[str]) -> SandboxRunner:
        if (typed := self._literal(suite.name)) is not None:
            return SandboxRunner(self._open([suite.name], suite.seconds, [], ()), suite, typed)
        # Answers about the student's own data come from one analysis, so it is run only once.
        if replaced not in self._analyses:
            session = self._open(self.personal, suite.seconds, [], replaced)
            values = {name: session.call(name, [b""])[0] for name in self.personal}
            self._analyses[replaced] = session, values
        session, values = self._analyses[replaced]
        return SandboxRunner(session, suite, values[suite.name])

    def variable(self, name: str) -> Value:
        if (typed := self._literal(name)) is not None:
            return typed
        return self._open([name], SECONDS_TO_READ_A_VARIABLE, [], ()).call(name, [b""])[0]

    def _literal(self, name: str) -> Value | None:
        """A value that is typed in and never touched again, which needs no child."""
        match self.program.slice([name]).statements:
            case [only] if only.binds == {name}:
                with suppress(ValueError, TypeError, AttributeError):
                    [assignment] = ast.parse(only.code.source).body
                    if isinstance(assignment, ast.Assign):
                        return plain(ast.literal_eval(assignment.value))
        return None

    def _open(
        self, targets: list[str], seconds: float, imports: list[str], replaced: Collection[str]
    ) -> Session:
        self.close()
        replacements = {name: [code.source for code in self.models[name]] for name in replaced}
        for code in (code for name in replaced for code in self.models[name]):
            imports += [module for statement in split(code) for module in statement.imports]
        self._session = Session(
            self.sandbox,
            self.program.slice(targets, provided=replaced),
            seconds,
            functions=list(self.models),
            imports=imports,
            replacements=replacements,
            # What hung with a wrong prerequisite deserves another try with a right one.
            fatal=None if replaced else self._fatal,
        )
        return self._session

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def abandon(self) -> None:
        """After a fault, when the state of the child and of its server is unknown."""
        self._session = None
        self.sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
