"""Pick the statements that an answer depends on.

Only these run, so a student's plots, experiments and accidents elsewhere cost neither time nor
points. Where in doubt, a statement is taken.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from logitlab.program.statements import Statement, split
from logitlab.submission import Code


@dataclass(frozen=True)
class Slice:
    statements: tuple[Statement, ...]
    names: frozenset[str]  # every global that they need

    @property
    def code(self) -> list[Code]:
        return [statement.code for statement in self.statements]


class Program:
    def __init__(self, cells: Iterable[Code], handout: Collection[str] = ()) -> None:
        """`handout` holds the source of each statement that the student was given."""
        everything = [statement for cell in cells for statement in split(cell)]
        self.broken = [statement for statement in everything if statement.syntax_error]
        parsed = [statement for statement in everything if not statement.syntax_error]
        # An untouched stub never overrides an answer that was typed in a cell above it.
        answered = {name for s in parsed if not s.is_stub for name in s.binds}
        self.statements = [s for s in parsed if not (s.is_stub and s.binds & answered)]
        self._handout = handout
        self._position = {statement: at for at, statement in enumerate(self.statements)}
        self._binders: defaultdict[str, list[Statement]] = defaultdict(list)
        self._users: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds | statement.stores_into:
                self._binders[name].append(statement)
            for name in statement.uses:
                self._users[name].append(statement)
        self._variables = {name for s in self.statements if not s.is_stub for name in s.variables}

    def bindings(self, name: str) -> list[Statement]:
        return [s for s in self._binders[name] if name in s.binds and not s.is_stub]

    def is_own(self, statement: Statement) -> bool:
        return statement.code.source not in self._handout

    def slice(
        self, targets: Iterable[str], provided: Collection[str] = (), *, lean: bool = False
    ) -> Slice:
        """What `targets` need, given that the names in `provided` come from elsewhere.

        A `lean` slice leaves out the statements that only seem to read a variable.
        """
        pending = list(targets)
        answers = [statement for target in pending for statement in self.bindings(target)]
        answered_at = max((self._position[statement] for statement in answers), default=0)
        functions = {name for s in answers if s.is_definition for name in s.binds}
        chosen = {s for s in self.statements if s.is_dynamic and not lean}
        chosen |= {s for s in self.statements[:answered_at] if s.is_setting and self.is_own(s)}
        pending += (name for statement in chosen for name in statement.uses)
        needed: set[str] = set()
        visited: set[object] = set()
        while pending:
            name = pending.pop()
            if name in needed:
                continue
            needed.add(name)
            if name in provided:
                continue
            changers = []
            if name in self._variables and name not in functions:
                changers = [s for s in self._users[name] if name in s.calls_methods_of]
                for statement in [] if lean else self._touching(name, visited):
                    changers.append(statement)
                    pending += statement.variables  # `b = a` lets later code change a through b
            for statement in [*self._defining(name, answered_at), *changers]:
                if statement not in chosen:
                    chosen.add(statement)
                    pending += statement.uses
        return Slice(tuple(s for s in self.statements if s in chosen), frozenset(needed))

    def _defining(self, name: str, answered_at: int) -> list[Statement]:
        """The lesson further down may reuse a name that the answer relies on. It must not win."""
        binders = self._binders[name]
        meant = {s for s in binders if self.is_own(s) or self._position[s] <= answered_at}
        return [s for s in binders if s.imports or s in meant] if meant else binders

    def _touching(self, variable: str, visited: set[object]) -> list[Statement]:
        """The student's statements that touch a variable, themselves or through a function.

        No name or statement is visited twice, so that the work stays linear.
        """
        found, pending = [], [variable]
        while pending:
            name = pending.pop()
            if name in visited:
                continue
            visited.add(name)
            for statement in self._users[name]:
                if statement not in visited:
                    visited.add(statement)
                    pending += statement.binds - statement.variables  # the functions it defines
                    if not statement.is_definition and self.is_own(statement):
                        found.append(statement)
        return found
