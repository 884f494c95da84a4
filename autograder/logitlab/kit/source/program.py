"""A notebook as statements, and what their names say about how they depend on each other.

Names are only a guide: code can reach a variable in ways that its text does not show, and a wrong
guess would be a wrong grade. So a notebook's first run takes all the student's own statements, as
long as its time lasts. Names pick the handout's cells to run, the slow statements that a later run
leaves out, the code to show beside a result, and the troubles that may have cost it.
"""

import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from .statements import Code, Statement, split

Cell = tuple[Statement, ...]
_Visit = tuple[str, int, str]  # a name, a position among its setters, and the search's direction

_GIVEN_BY_IPYTHON = {*vars(builtins), "display", "get_ipython", "grader"}


@dataclass(frozen=True)
class Needs:
    """All that some names depend on: the statements to run, and the names that those use."""

    statements: tuple[Statement, ...]  # in the notebook's order
    names: frozenset[str]  # every global that they depend on

    @property
    def code(self) -> list[Code]:
        """The code of each statement, with its place."""
        return [statement.code for statement in self.statements]

    @property
    def sources(self) -> list[str]:
        """The text of each statement."""
        return [statement.code.source for statement in self.statements]


def _changeable_names(statements: list[Statement]) -> set[str]:
    """Return the names of values that other code could change, apart from aliases of functions."""
    variables = {name for statement in statements for name in statement.variables}
    functions = {name for s in statements if s.is_definition for name in s.binds} - variables
    return {name for s in statements if s.alias_of not in functions for name in s.variables}


class Program:
    """All the statements of a notebook or a script, with an index of which ones set each name."""

    def __init__(self, cells: Iterable[Code], handout: Collection[str] = ()) -> None:
        """Cut the cells into statements.

        `handout` holds the source of each statement that the student was given.
        """
        cells = list(cells)
        self.cells: list[Cell] = [cell for cell in map(split, cells) if cell]
        # The places of the cells whose saved output ends in an error.
        self.cells_showing_errors = {cell.place for cell in cells if cell.shows_error}
        self.statements = [statement for cell in self.cells for statement in cell]
        self.broken = [statement for statement in self.statements if statement.syntax_error]
        self.handout = handout
        self._position = {statement: at for at, statement in enumerate(self.statements)}
        self._variables = _changeable_names(self.statements)
        self._setters: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in self._set_by(statement):
                self._setters[name].append(statement)
        self._needs: dict[frozenset[str], Needs] = {}

    def _set_by(self, statement: Statement) -> frozenset[str]:
        """Return the names that a statement binds, or whose values it may change."""
        return statement.binds | statement.variables | (statement.changes & self._variables)

    def is_own(self, statement: Statement) -> bool:
        """Return whether the student wrote or edited the statement: the handout lacks it."""
        return statement.code.source not in self.handout

    def bindings(self, name: str) -> list[Statement]:
        """Return the statements that give the name a value, apart from stubs."""
        return [s for s in self._setters[name] if name in s.binds and not s.is_stub]

    def needs(self, names: Iterable[str]) -> Needs:
        """Return the statements that set these names, those that set what they use, and so on."""
        if (key := frozenset(names)) not in self._needs:
            self._needs[key] = self._trace(key)
        return self._needs[key]

    def _trace(self, targets: frozenset[str]) -> Needs:
        """Work out what `needs` returns, which keeps the answer for the next time."""
        last = max((self._position[s] for name in targets for s in self.bindings(name)), default=0)
        unseen = [statement for statement in self.statements if statement.binds_unknown_names]
        pending, names, chosen = list(targets), set[str](), set[Statement]()
        while pending:
            if (name := pending.pop()) in names:
                continue
            names.add(name)
            setters = self._setters[name]
            # The lesson further down may reuse a name, but the answer was not written for that.
            setters = [s for s in setters if self.is_own(s) or self._position[s] <= last] or setters
            # A name that no statement sets may come from `exec` or `import *`.
            if name not in _GIVEN_BY_IPYTHON and not self.bindings(name):
                setters, unseen = [*setters, *unseen], []
            for statement in set(setters) - chosen:
                chosen.add(statement)
                pending += statement.uses
        return Needs(tuple(sorted(chosen, key=self._position.__getitem__)), frozenset(names))

    def own_functions(self, name: str, others: Collection[str]) -> list[str]:
        """Return the source of a function, and then of the student's helpers, less the `others`."""
        helpers = sorted(self.needs([name]).names.difference(others, [name]))
        last = (bindings[-1] for used in [name, *helpers] if (bindings := self.bindings(used)))
        return [s.code.source for s in last if s.is_definition and self.is_own(s)]

    def reads_variables(self, name: str) -> bool:
        """Return whether the name depends on any value that other code could change."""
        return not self.needs([name]).names.isdisjoint(self._variables - {name})

    def may_affect(self, statement: Statement, name: str) -> bool:
        """Return whether the statement sets what the name needs, or could change it otherwise."""
        needs = self.needs([name])
        if statement in needs.statements:
            return True
        reached = self.needs(statement.uses)
        if any(part.uses_unknown_names for part in [statement, *reached.statements]):
            return True
        return bool(reached.names & needs.names & self._variables)  # both use a changeable value

    def cells_to_run(self) -> list[Cell]:
        """Return the student's cells, the handout's seeds and options, and all that they use."""
        given = [c for c in self.cells if not any(self.is_own(s) or s.is_setting for s in c)]
        # Code that hides what it uses gets every cell that it could be using.
        hiding = [s for s in self.statements if s.uses_unknown_names and self.is_own(s)]
        ends = [len(self.statements) if s.is_definition else self._position[s] for s in hiding]
        reach = max(ends, default=0)
        # Skip the handout's other cells, and then take back each that a running cell uses.
        skipped = {cell for cell in given if self._position[cell[0]] >= reach}
        cell_of = {statement: cell for cell in skipped for statement in cell}
        pending = [statement for cell in self.cells if cell not in skipped for statement in cell]
        shared = {name for statement in cell_of for name in self._set_by(statement)}
        visited: set[_Visit] = set()
        while pending:
            user = pending.pop()
            for name in user.uses & shared:
                for setter in self._setters_for(name, user, visited):
                    if (cell := cell_of.get(setter)) in skipped:
                        skipped.remove(cell)
                        pending += cell
        return [cell for cell in self.cells if cell not in skipped]

    def _setters_for(self, name: str, user: Statement, visited: set[_Visit]) -> Iterator[Statement]:
        """Yield the statements that set the name and whose effect the statement `user` may see.

        They are those above it, as far up as one that always binds the name afresh. If it holds a
        function, they are also all below it. None is `visited` twice in one direction, so the work
        stays linear.
        """
        setters = self._setters[name]
        first_below = bisect_left(setters, self._position[user], key=self._position.__getitem__)
        for at in range(first_below, len(setters)) if user.holds_function else ():
            if (name, at, "down") in visited:
                break
            visited.add((name, at, "down"))
            yield setters[at]
        for at in reversed(range(first_below)):
            if (name, at, "up") in visited:
                break
            visited.add((name, at, "up"))
            yield setters[at]
            if setters[at].always_binds and name in setters[at].binds:
                break
