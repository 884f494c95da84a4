"""Reach the answers in one student's program, each through a child of its own."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from logitlab.bank import Bank, PersonalSuite
from logitlab.kit.suite import Suite
from logitlab.kit.values import Value, plain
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

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        return self.session.call(self.suite.name, batch, self.suite.forbidden)


class Answers:
    def __init__(self, program: Program, bank: Bank, sandbox: Sandbox) -> None:
        self.program, self.sandbox = program, sandbox
        self.models = {q.name: q.model_code for q in bank.questions if q.model_code}
        self.personal = [
            q.judged_by.suite.name for q in bank.questions if isinstance(q.judged_by, PersonalSuite)
        ]
        self._fatal: dict[Code, str] = {}
        self._session: Session | None = None
        self._session_key: object = None

    def runner(self, suite: Suite, replaced: Collection[str] = ()) -> SandboxRunner:
        """Ends the last runner's child. `replaced` functions give way to the model answers."""
        # Answers about the student's own data come from one analysis, so it is run only once.
        targets = self.personal if suite.name in self.personal else [suite.name]
        key = (targets, sorted(replaced), suite.seconds) if targets is self.personal else None
        if not (key and key == self._session_key and self._session):
            imports = ["pandas"] if suite.takes_pandas else []
            self._open(targets, suite.seconds, imports, replaced)
            self._session_key = key
        assert self._session
        return SandboxRunner(self._session, suite)

    def variable(self, name: str) -> Value:
        match self.program.slice([name]).statements:
            case [only] if only.binds == {name}:  # nearly always a literal, which needs no child
                with suppress(ValueError, TypeError, AttributeError):
                    [assignment] = ast.parse(only.code.source).body
                    if isinstance(assignment, ast.Assign):
                        return plain(ast.literal_eval(assignment.value))
        return self._open([name], SECONDS_TO_READ_A_VARIABLE, [], ()).call(name, [b""])[0]

    def _open(
        self, targets: list[str], seconds: float, imports: list[str], replaced: Collection[str]
    ) -> Session:
        self.close()
        replacements = {name: self.models[name] for name in replaced}
        for code in (code for model in replacements.values() for code in model):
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
        self._session = self._session_key = None

    def abandon(self) -> None:
        """After a fault, when the state of the child and of its server is unknown."""
        self._session = self._session_key = None
        self.sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
