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
        # An untouched stub never overrides an answer that was typed in a cell above it.
        self.statements = [s for s in everything if not s.syntax_error and not s.is_stub]
        self._handout = handout
        self._position = {statement: at for at, statement in enumerate(self.statements)}
        self._binders: defaultdict[str, list[Statement]] = defaultdict(list)
        self._users: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds | statement.stores_into:
                self._binders[name].append(statement)
            for name in statement.uses:
                self._users[name].append(statement)
        functions = {name for s in self.statements if s.is_definition for name in s.binds}
        self._variables = {name for s in self.statements for name in s.variables} - functions

    def bindings(self, name: str) -> list[Statement]:
        return [statement for statement in self._binders[name] if name in statement.binds]

    def is_own(self, statement: Statement) -> bool:
        return statement.code.source not in self._handout

    def slice(self, targets: Iterable[str], provided: Collection[str] = ()) -> Slice:
        """What `targets` need, given that the names in `provided` come from elsewhere."""
        chosen = {statement for statement in self.statements if statement.is_dynamic}
        targets = list(targets)
        answered_at = max((self._position[s] for t in targets for s in self.bindings(t)), default=0)
        pending = [*targets, *(name for statement in chosen for name in statement.uses)]
        needed: set[str] = set()
        followed: set[str] = set()
        while pending:
            name = pending.pop()
            if name in needed:
                continue
            needed.add(name)
            if name in provided:
                continue
            changers = self._could_change(name, followed) if name in self._variables else []
            for statement in [*self._defining(name, answered_at), *changers]:
                if statement not in chosen:
                    chosen.add(statement)
                    pending += statement.uses
            for statement in changers:  # `b = a` lets later code change a through b
                pending += statement.variables
        return Slice(tuple(s for s in self.statements if s in chosen), frozenset(needed))

    def _defining(self, name: str, answered_at: int) -> list[Statement]:
        """The lesson further down may reuse a name that the answer relies on. It must not win."""
        binders = self._binders[name]
        meant = {s for s in binders if self.is_own(s) or self._position[s] <= answered_at}
        return [s for s in binders if s.imports or s in meant] if meant else binders

    def _could_change(self, variable: str, followed: set[str]) -> list[Statement]:
        """The statements that touch a variable, themselves or through a function."""
        found, pending = [], [variable]
        while pending:
            name = pending.pop()
            if name in followed:
                continue
            followed.add(name)
            for statement in self._users[name]:
                pending += statement.binds - statement.variables  # the functions it defines
                is_demonstration = not self.is_own(statement) and (
                    variable not in statement.calls_methods_of
                )
                if not statement.is_definition and not is_demonstration:
                    found.append(statement)
        return found
