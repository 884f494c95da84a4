"""Give a beginner the next step when a cell was skipped, has failed, or may never end."""

import builtins
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any

from ..calling.caller import Namespace, is_started
from ..handing_in.saved_notebook import latest_saved_notebook, opening_of
from ..public import PublicCases
from ..source.program import Program
from ..source.statements import Code, Statement, split
from .display import Feedback
from .history import History, Unset, describe_error, record_cell_runs
from .namespace import shell_of

MAX_CELLS_NAMED = 4
INTERRUPT = "If a cell never ends, choose Kernel > Interrupt Kernel."

_HOW_TO_RUN = "To run a cell, click in it and press Shift+Enter."
_RUN_ABOVE = "After a restart, Run > Run All Above Selected Cell runs all the earlier cells."
_TERMINAL_COMMAND = re.compile(r"\s*logitlab +(check|hint|solution|drill)\b *(\w*)")
_WIDTH = 90  # an error's box breaks longer lines in the middle of a word
_LISTENER = "labkit_before_cell"  # its key in IPython's store for extensions


class Guide:
    """Watches the cells that one kernel runs, and gives advice. `folder` holds the notebook."""

    def __init__(self, namespace: Namespace, cases: PublicCases, folder: Path) -> None:
        self.namespace, self.cases, self.folder = namespace, cases, folder
        # The answers that ran out of time in their checks, each with its code as it was then.
        self.timed_out: dict[str, list[str]] = {}
        self._stopped_for: Sequence[str] = ()  # the unwritten answers that last stopped a cell

    def watch(self) -> None:
        """Hook into IPython to advise on cells that need it, in place of any earlier guide."""
        if (shell := shell_of(self.namespace)) is None:
            return
        record_cell_runs(self.namespace)
        if _LISTENER in shell.meta:
            shell.events.unregister("pre_run_cell", shell.meta[_LISTENER])
        shell.meta[_LISTENER] = self._before_cell
        shell.events.register("pre_run_cell", self._before_cell)
        shell.set_custom_exc((Exception,), lambda *failed, **how: self._on_error(*failed, **how))

    def how_to_define(self, names: Iterable[str], users: Sequence[Statement] = ()) -> list[str]:
        """Return advice on which cells to run to get these names, or [] if none would help.

        `users` are the statements that need the names.
        """
        missing = {name for name in names if self._is_undefined(name)}
        if not missing:
            return []
        lesson = self._lesson()
        first_setters = {name: s for s in reversed(lesson.statements) for name in s.binds}
        wanted = missing & self._names_surely_meant(lesson, first_setters, users)
        to_run = {
            first_setters[name]
            for name in lesson.needs(wanted).names
            if name in first_setters and self._is_undefined(name)
        }
        places = list(dict.fromkeys(s.code.place for s in lesson.statements if s in to_run))
        if not places:
            return []
        lines = [f"  {place}" for place in places[:MAX_CELLS_NAMED]]
        if len(places) > MAX_CELLS_NAMED:
            lines.append(f"  and {len(places) - MAX_CELLS_NAMED} more below them")
        opening = "First run:" if len(places) == 1 else "First run, in this order:"
        return ["\n".join([opening, *lines]), self._how_to_run()]

    def _names_surely_meant(
        self, lesson: Program, first_setters: Mapping[str, Statement], users: Sequence[Statement]
    ) -> set[str]:
        """Return the names for which a student must mean the lesson's own.

        An unknown `x` may be a slip that has nothing to do with the lesson's `x`. So answers,
        modules, functions and constants always count, but any other variable counts only if the
        lesson sets it above one of the `users`, and that user is not a definition.
        """
        meant = {name for name, s in first_setters.items() if _is_meant_for_reuse(name, s)}
        for question, kind in self.cases.questions.items():
            meant.update(kind.answer_names(question))
        user_sources = {user.code.source for user in users if not user.is_definition}
        set_above: set[str] = set()
        for statement in lesson.statements:
            if statement.code.source in user_sources:
                meant |= statement.uses & set_above
            set_above |= statement.binds
        return meant

    def how_to_mend(self, unset: Unset) -> list[str]:
        """Return advice on a cell that failed before it could set an answer."""
        if quotes := self._advice_on_quotes(unset.statement):
            return [quotes, "Run that cell again, and then this check."]
        missing = self.how_to_define(unset.statement.uses, [unset.statement])
        return missing or ["Mend that cell, run it again, and then run this check."]

    def _is_undefined(self, name: str) -> bool:
        return name not in self.namespace and not hasattr(builtins, name)

    def _lesson(self) -> Program:
        """Return the saved notebook's code or, without one, the handout's with stub answers."""
        if saved := latest_saved_notebook(self.cases, self.folder):
            return Program(saved.code, self.cases.handout_code)
        given = [Code(f"the cell with {opening_of(s)}", s) for s in self.cases.handout_code]
        for question, kind in self.cases.questions.items():
            for name in kind.answer_names(question):
                stub = f"def {name}(): ..." if kind.function_suite else f"{name} = ..."
                given.append(Code(f"the cell with your answer to {question}", stub))
        return Program(given, self.cases.handout_code)

    def _how_to_run(self) -> str:
        """Return how to run the missing cells. Run All fails while a needed answer is unwritten."""
        if waiting := [name for name in self._stopped_for if not is_started(name, self.namespace)]:
            return (
                f"{_HOW_TO_RUN} Running all the cells will not do, for that stops at one that "
                f"needs {_join_names(waiting)}, which you have not written yet."
            )
        return f"{_HOW_TO_RUN} {_RUN_ABOVE}"

    def _advice_on_quotes(self, statement: Statement) -> str:
        """Return advice if the statement sets a choice or an id without quotes, or else ""."""
        kinds = self.cases.questions
        need_quotes = {name for name, kind in kinds.items() if not kind.has_code_to_show}
        need_quotes |= {kind.identity_variable for kind in kinds.values()}
        names = sorted(statement.binds & need_quotes)
        without_comment = statement.code.source.partition("#")[0]
        has_quotes_or_call = any(mark in without_comment for mark in "'\"(")
        if not names or has_quotes_or_call:
            return ""
        return f'Letters and other text go in quotes, in the form `{names[0]} = "x"`.'

    def _before_cell(self, info: Any) -> None:
        """Warn if the cell that is about to run uses an unchanged answer that ran out of time."""
        if not self.timed_out:
            return
        program = History(self.namespace, self.cases.handout_code).program
        # A definition calls nothing yet, and the grader's own calls have a time limit.
        statements = split(Code("", info.raw_cell))
        unlimited = [s for s in statements if not s.is_definition and "grader" not in s.uses]
        used = program.needs(name for statement in unlimited for name in statement.uses).names
        for name, code in self.timed_out.items():
            if name in used and code == program.needs([name]).sources:
                from IPython.display import display

                advice = f"This cell calls it with no time limit. {INTERRUPT}"
                display(Feedback("warning", name, "ran out of time in its check", (), [advice]))

    def _on_error(
        self, shell: Any, kind: type, error: Exception, trace: TracebackType, **options: Any
    ) -> list[str]:
        """Show advice in place of the traceback if there is any, and otherwise the traceback."""
        cell = "".join(shell.history_manager.input_hist_raw[-1:])
        if advice := self._advice_on(error, cell):
            lines = "\n".join(advice).replace("`", "").splitlines()
            shell._showtraceback(kind, error, [textwrap.fill(line, _WIDTH) for line in lines])
        else:
            shell.showtraceback((kind, error, trace), **options)
        return []

    def _advice_on(self, error: Exception, cell: str) -> list[str]:
        """Return advice on a cell's error, or [] if it is none of the usual beginner's errors.

        Those are a terminal's command, an unwritten answer, missing quotes and a skipped cell.
        """
        if isinstance(error, SyntaxError) and (command := _TERMINAL_COMMAND.match(cell)):
            method, question = command[1], command[2] or "NAME"
            call = "grader.drill()" if method == "drill" else f'grader.{method}("{question}")'
            return [f"That is a command for a terminal. In a cell, run: {call}"]
        statements = split(Code("", cell))
        if waiting := self._unwritten_answers_needed(statements):
            self._stopped_for = waiting
            return [
                f"This cell needs {_join_names(waiting)}, which you have not written yet. Put your "
                "answer in place of the ... above, run that cell, and then run this one again."
            ]
        if not isinstance(error, NameError) or not error.name:
            return []
        users = [statement for statement in statements if error.name in statement.uses]
        if users and (quotes := self._advice_on_quotes(users[0])):
            return [describe_error(error), quotes]
        if not self.how_to_define([error.name], users):
            return []
        used = {name for s in statements for name in s.uses}
        used -= {name for s in statements for name in s.binds}
        return [describe_error(error), *self.how_to_define({error.name, *used}, statements)]

    def _unwritten_answers_needed(self, statements: Sequence[Statement]) -> list[str]:
        """Return the unwritten answers that a cell needs, or [] if the student has edited it."""
        if not all(s.is_stub or s.code.source in self.cases.handout_code for s in statements):
            return []
        program = History(self.namespace, self.cases.handout_code).program
        needs = program.needs(name for statement in statements for name in statement.uses)
        stubs = {name for s in needs.statements if s.is_stub for name in s.binds}
        return sorted(name for name in stubs if not is_started(name, self.namespace))


def _is_meant_for_reuse(name: str, setter: Statement) -> bool:
    """Return whether the name is that of a module, a function or a constant such as TERMS."""
    return bool(setter.imports) or setter.is_definition or (len(name) > 2 and name.isupper())


def _join_names(names: Collection[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
