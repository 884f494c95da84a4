"""Reach the answers in one student's program, each through a child of its own."""

import ast
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from logitlab.bank import Bank, PersonalSuite
from logitlab.grading.personal import identity_in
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
            return self.session.call(self.suite.name, batch)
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
        self._fatal: defaultdict[float, dict[Code, str]] = defaultdict(dict)  # by time limit
        self._identity_variable = bank.identity_variable
        self._session: Session | None = None
        self._analyses: dict[frozenset[str], tuple[Session, dict[str, Value]]] = {}

    def runner(self, suite: Suite, replaced: Collection[str] = ()) -> SandboxRunner:
        """Ends the last runner's child. `replaced` functions give way to the model answers."""
        if suite.name in self.personal:
            return self._personal_runner(suite, frozenset(replaced))
        return SandboxRunner(self._open([suite.name], suite.seconds, replaced, suite), suite)

    def _personal_runner(self, suite: Suite, replaced: frozenset[str]) -> SandboxRunner:
        if (typed := self._literal(suite.name)) is not None:
            return SandboxRunner(self._open([suite.name], suite.seconds), suite, typed)
        # Answers about the student's own data come from one analysis, so it is run only once.
        if replaced not in self._analyses:
            session = self._open(self.personal, suite.seconds, replaced)
            values = {name: session.call(name, [b""])[0] for name in self.personal}
            self._analyses[replaced] = session, values
        session, values = self._analyses[replaced]
        return SandboxRunner(session, suite, values[suite.name])

    @cached_property
    def identity(self) -> str:
        """The id that picks the student's own data, or "" if there is none."""
        name = self._identity_variable
        return identity_in(self.variable(name)) if self.program.bindings(name) else ""

    def variable(self, name: str) -> Value:
        if (typed := self._literal(name)) is not None:
            return typed
        return self._open([name], SECONDS_TO_READ_A_VARIABLE).call(name, [b""])[0]

    def _literal(self, name: str) -> Value | None:
        """A value that is typed in and never touched again, which needs no child."""
        match self.program.slice([name]).statements:
            case [only] if only.binds == {name}:
                with suppress(ValueError, TypeError, OverflowError, RecursionError, MemoryError):
                    [assignment] = ast.parse(only.code.source).body
                    if isinstance(assignment, ast.Assign):
                        return plain(ast.literal_eval(assignment.value))
        return None

    def _open(
        self,
        targets: list[str],
        seconds: float,
        replaced: Collection[str] = (),
        called: Suite | None = None,
    ) -> Session:
        """`called` is the suite of a function. Without one, the targets are variables."""
        self.close()
        needed = self.program.slice(targets, replaced)
        essential = self.program.slice(targets, replaced, lean=True)
        functions = {name for s in needed.statements if s.is_definition for name in s.binds}
        imports = ["pandas"] if called and called.takes_pandas else []
        replacements = {name: [code.source for code in self.models[name]] for name in replaced}
        for code in (code for name in replaced for code in self.models[name]):
            imports += [module for statement in split(code) for module in statement.imports]
        self._session = Session(
            self.sandbox,
            needed,
            seconds,
            functions=functions | (needed.names & self.models.keys()) if called else (),
            forbidden=called.forbidden if called else (),
            optional=set(needed.code) - set(essential.code),
            imports=imports,
            replacements=replacements,
            # What hung with a wrong prerequisite deserves another try with a right one.
            fatal=None if replaced else self._fatal[seconds],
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
