"""Turn what a kernel or a script has run so far into a `Program`, as if it were a notebook."""

import linecache
import re
import sys
import traceback
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ..calling.caller import Namespace
from ..source.program import Program
from ..source.statements import Code, Statement, split
from .namespace import shell_of, source_of

_RECORD = "labkit_cell_runs"  # its key in IPython's store for extensions
_MAX_ERROR = 300  # characters


class CellRun(NamedTuple):
    """One run of a cell. If it ran before the `Grader` was made, only its source is known."""

    source: str
    cell_id: str = ""  # the editor's, which stays the same when the cell is edited
    error: str = ""  # the type and message of the error that ended it, if one did
    error_line: int = 0  # within the cell

    @property
    def is_cell_magic(self) -> bool:
        """Whether the cell starts with a magic such as `%%time`."""
        return self.source.lstrip().startswith("%%")


class Unset(NamedTuple):
    """A statement that did not set its names, because its cell ended in an error."""

    statement: Statement
    run: CellRun

    @property
    def error(self) -> str:
        """The error, without a traceback."""
        return self.run.error or "SyntaxError"


def record_cell_runs(namespace: Namespace) -> None:
    """Have IPython record how each later cell ends, which its own history does not say."""
    shell = shell_of(namespace)
    if shell is None or _RECORD in shell.meta:
        return
    runs = shell.meta[_RECORD] = {}  # by the cell's index in IPython's history
    shown_earlier = _last_error_shown()

    def record(result: Any) -> None:
        nonlocal shown_earlier
        sources = shell.history_manager.input_hist_raw
        if result and sources and result.info.raw_cell.rstrip("\n") == sources[-1]:
            run = CellRun(sources[-1], getattr(result.info, "cell_id", None) or "")
            error = result.error_before_exec or result.error_in_exec
            shown = _last_error_shown()
            # A magic such as %%capture shows an error, but reports that the cell succeeded.
            if error is None and shown is not shown_earlier and run.is_cell_magic:
                error = shown
            shown_earlier = shown
            if error is not None:
                run = run._replace(
                    error=describe_error(error), error_line=_error_line(error, namespace)
                )
            runs[len(sources) - 1] = run

    shell.events.register("post_run_cell", record)


def _last_error_shown() -> BaseException | None:
    """Return the error whose traceback IPython showed last, if there was one."""
    return getattr(sys, "last_value", None)


def describe_error(error: BaseException) -> str:
    """Return an error's type and message, without a traceback."""
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{type(error).__name__} in line {error.lineno}: {error.msg}"
    return f"{type(error).__name__}: {error}"[:_MAX_ERROR].removesuffix(": ")


def _error_line(error: BaseException, namespace: Namespace) -> int:
    """Return the line of the cell itself at which the error arose, or 0 if that is unknown."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            return line
    return (error.lineno or 0) if isinstance(error, SyntaxError) else 0


class History:
    """What a kernel or a script has run so far.

    `program` has the statements that ran and have not been replaced by later ones. `unset` has each
    name whose latest statement failed or was never reached.
    """

    def __init__(self, namespace: Namespace, handout_code: Collection[str]) -> None:
        self.unset: dict[str, Unset] = {}
        self._done: list[Statement] = []  # all that ran to their end, in order
        self._names_of_cell: dict[str, set[str]] = {}  # by cell id, those it last tried to set
        for run in [*_cell_runs(namespace), *_script_so_far(namespace)]:
            self._add(run)
        self._add_other_functions(namespace)
        self.program = Program((s.code for s in _in_force(self._done)), handout_code)

    def _add(self, run: CellRun) -> None:
        """Add the statements of one cell's run that completed, and update `unset`."""
        # IPython drops a cell's first empty lines before it counts lines.
        statements = split(Code("its cell", re.sub(r"\A\s*\n", "", run.source)))
        done = _completed(statements, run)
        self._done += done
        if run.cell_id:  # running a cell again clears its earlier errors
            self.unset = {
                name: unset
                for name, unset in self.unset.items()
                if unset.run.cell_id != run.cell_id
            }
        for name in (name for statement in done for name in statement.binds):
            self.unset.pop(name, None)
        names = {name for statement in statements for name in statement.binds}
        for statement in statements[len(done) :]:
            self.unset |= dict.fromkeys(statement.binds, Unset(statement, run))
        if run.cell_id and run.error and len(statements) == 1 and statements[0].syntax_error:
            # The syntax error may hide the answer's name, so use those of the cell's last run too.
            names |= self._names_of_cell.get(run.cell_id, set())
            self.unset |= dict.fromkeys(names, Unset(statements[0], run))
        self._names_of_cell[run.cell_id] = names

    def _add_other_functions(self, namespace: Namespace) -> None:
        """Add the functions that no known statement defines, as after `exec` or `%run -i`."""
        known = {name for s in self._done if not s.is_stub for name in s.binds}
        for name in [name for name in namespace if name not in known]:
            statements = split(Code("its cell", source_of(name, namespace)))
            self._done += [s for s in statements if name in s.binds and not s.syntax_error]


def _cell_runs(namespace: Namespace) -> Iterator[CellRun]:
    """Yield each cell in IPython's history, with how it ended where that was recorded."""
    if shell := shell_of(namespace):
        recorded = shell.meta.get(_RECORD, {})
        for number, source in enumerate(shell.history_manager.input_hist_raw):
            run = recorded.get(number)
            yield run if run and run.source == source else CellRun(source)


def _script_so_far(namespace: Namespace) -> Iterator[CellRun]:
    """Yield the statements of a running script, as far as the one that called the grader."""
    file = namespace.get("__file__")
    lines = [line for frame, line in traceback.walk_stack(None) if frame.f_code.co_filename == file]
    if file and lines:
        top_level_line = lines[-1]  # the stack is walked from the inside out
        for statement in split(Code("", "".join(linecache.getlines(file)))):
            if statement.code.first_line <= top_level_line:
                yield CellRun(statement.code.source)


def _completed(statements: Sequence[Statement], run: CellRun) -> list[Statement]:
    """Return the statements of a cell that ran to their end, before any error."""
    starts = [statement.code.first_line for statement in statements]
    failed_at = max((start for start in starts if start <= run.error_line), default=0)
    done = []
    for statement in statements:
        if statement.syntax_error or (run.error and statement.code.first_line >= failed_at):
            break
        done.append(statement)
    return done


def _in_force(statements: Sequence[Statement]) -> list[Statement]:
    """Return the statements that still matter, each text only once.

    One no longer matters if later statements set all its names afresh, without using them.
    """
    kept: dict[str, Statement] = {}
    replaced: set[str] = set()
    for statement in reversed(statements):
        touched = statement.binds | statement.variables | statement.changes
        if touched - replaced or statement.binds_unknown_names or statement.is_setting:
            kept.setdefault(statement.code.source, statement)
            builds_on = frozenset() if statement.is_definition else statement.uses
            replaced |= statement.binds - builds_on
    return list(reversed(kept.values()))
