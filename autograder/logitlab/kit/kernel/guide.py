"""Give a beginner the next step when a cell was skipped, has failed, or may never end."""

import builtins
import re
import textwrap
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any

from ..calling.caller import Namespace, is_started
from ..handing_in.saved_notebook import opening_of, saved_last
from ..public import PublicCases
from ..source.program import Program
from ..source.statements import Code, Statement, split
from .display import Feedback
from .history import History, Unset, in_brief, record_cell_runs
from .namespace import shell_of

MAX_CELLS_NAMED = 4
INTERRUPT = "If a cell never ends, choose Kernel > Interrupt Kernel."

_HOW_TO_RUN = "To run a cell, click in it and press Shift+Enter."
_RUN_ABOVE = "After a restart, Run > Run All Above Selected Cell runs all the earlier cells."
_TERMINAL_COMMAND = re.compile(r"\s*logitlab +(check|hint|solution|drill)\b *(\w*)")
_WIDTH = 90  # an error's box breaks longer lines in the middle of a word
_LISTENER = "labkit_before_cell"  # its key in IPython's store for extensions


class Guide:
    """Follows one kernel. `folder` is where the notebook is saved."""

    def __init__(self, namespace: Namespace, cases: PublicCases, folder: Path) -> None:
        self.namespace, self.cases, self.folder = namespace, cases, folder
        self.endless: dict[str, list[str]] = {}  # answers that ran out of time, with their code
        self._stopped_for: Sequence[str] = ()  # the unwritten answers that last stopped a cell

    def watch(self) -> None:
        """From now on, adds advice to the cells that need it, in place of any earlier guide."""
        if (shell := shell_of(self.namespace)) is None:
            return
        record_cell_runs(self.namespace)
        if _LISTENER in shell.meta:
            shell.events.unregister("pre_run_cell", shell.meta[_LISTENER])
        shell.meta[_LISTENER] = self._before_cell
        shell.events.register("pre_run_cell", self._before_cell)
        shell.set_custom_exc((Exception,), lambda *failed, **how: self._on_error(*failed, **how))

    def to_define(self, names: Iterable[str], users: Sequence[Statement] = ()) -> list[str]:
        """Says which cells to run for those of the names that the kernel lacks, if any has them.

        An unknown variable may be a slip, and the lesson's namesake have nothing to do with it. So
        it counts only if the lesson sets it above one of the `users`, outside any function.
        """
        missing = {name for name in names if self._lacks(name)}
        if not missing:
            return []
        lesson, kinds = self._lesson(), self.cases.questions
        setters = {name: s for s in reversed(lesson.statements) for name in s.binds}
        sources = {user.code.source for user in users if not user.is_definition}
        meant = {name for name, setter in setters.items() if _is_meant_for_reuse(name, setter)}
        meant |= {name for question in kinds for name in kinds[question].answer_names(question)}
        above: set[str] = set()
        for statement in lesson.statements:
            if statement.code.source in sources:
                meant |= statement.uses & above
            above |= statement.binds
        wanted = missing & meant
        first = {setters[n] for n in lesson.needs(wanted).names if n in setters and self._lacks(n)}
        places = list(dict.fromkeys(s.code.place for s in lesson.statements if s in first))
        if not places:
            return []
        lines = [f"  {place}" for place in places[:MAX_CELLS_NAMED]]
        if len(places) > MAX_CELLS_NAMED:
            lines.append(f"  and {len(places) - MAX_CELLS_NAMED} more below them")
        opening = "First run:" if len(places) == 1 else "First run, in this order:"
        return ["\n".join([opening, *lines]), self._how_to_run()]

    def to_mend(self, unset: Unset) -> list[str]:
        """What to do about a cell that failed before it set an answer."""
        if quotes := self._quotes_for(unset.statement):
            return [quotes, "Run that cell again, and then this check."]
        missing = self.to_define(unset.statement.uses, [unset.statement])
        return missing or ["Mend that cell, run it again, and then run this check."]

    def _lacks(self, name: str) -> bool:
        return name not in self.namespace and not hasattr(builtins, name)

    def _lesson(self) -> Program:
        """The saved notebook or, without one, what is known of the handout."""
        if saved := saved_last(self.cases, self.folder):
            return Program(saved.code, self.cases.handout_code)
        given = [Code(f"the cell with {opening_of(s)}", s) for s in self.cases.handout_code]
        for question, kind in self.cases.questions.items():
            for name in kind.answer_names(question):
                stub = f"def {name}(): ..." if kind.called else f"{name} = ..."
                given.append(Code(f"the cell with your answer to {question}", stub))
        return Program(given, self.cases.handout_code)

    def _how_to_run(self) -> str:
        if waiting := [name for name in self._stopped_for if not is_started(name, self.namespace)]:
            return (
                f"{_HOW_TO_RUN} Running all the cells will not do, for that stops at one that "
                f"needs {_listed(waiting)}, which you have not written yet."
            )
        return f"{_HOW_TO_RUN} {_RUN_ABOVE}"

    def _quotes_for(self, statement: Statement) -> str:
        """Advice if the statement gives a choice or an id without quotes."""
        kinds = self.cases.questions
        texts = {name for name, kind in kinds.items() if not kind.has_code_to_show}
        texts |= {kind.identity_variable for kind in kinds.values()}
        names = sorted(statement.binds & texts)
        if not names or re.search(r"['\"(]", statement.code.source.partition("#")[0]):
            return ""
        return f'Letters and other text go in quotes, in the form `{names[0]} = "x"`.'

    def _before_cell(self, info: Any) -> None:
        if not self.endless:
            return
        program = History(self.namespace, self.cases.handout_code).program
        running = [s for s in split(Code("", info.raw_cell)) if not s.is_definition]
        used = program.needs(n for s in running if "grader" not in s.uses for n in s.uses).names
        for name, code in self.endless.items():
            if name in used and code == program.needs([name]).sources:
                from IPython.display import display

                advice = f"This cell calls it with no time limit. {INTERRUPT}"
                display(Feedback("warning", name, "ran out of time in its check", (), [advice]))

    def _on_error(
        self, shell: Any, kind: type, error: Exception, trace: TracebackType, **options: Any
    ) -> list[str]:
        """Shows advice in place of a traceback that would only bewilder."""
        cell = "".join(shell.history_manager.input_hist_raw[-1:])
        if advice := self._advice_on(error, cell):
            lines = "\n".join(advice).replace("`", "").splitlines()
            shell._showtraceback(kind, error, [textwrap.fill(line, _WIDTH) for line in lines])
        else:
            shell.showtraceback((kind, error, trace), **options)
        return []

    def _advice_on(self, error: Exception, cell: str) -> list[str]:
        if isinstance(error, SyntaxError) and (command := _TERMINAL_COMMAND.match(cell)):
            call = f'grader.{command[1]}("{command[2] or "NAME"}")'
            call = "grader.drill()" if command[1] == "drill" else call
            return [f"That is a command for a terminal. In a cell, run: {call}"]
        statements = split(Code("", cell))
        if waiting := self._unwritten_behind(statements):
            self._stopped_for = waiting
            return [
                f"This cell needs {_listed(waiting)}, which you have not written yet. Put your "
                "answer in place of the ... above, run that cell, and then run this one again."
            ]
        if not isinstance(error, NameError) or not error.name:
            return []
        users = [statement for statement in statements if error.name in statement.uses]
        if users and (quotes := self._quotes_for(users[0])):
            return [in_brief(error), quotes]
        if not self.to_define([error.name], users):
            return []
        used = {name for s in statements for name in s.uses}
        used -= {name for s in statements for name in s.binds}
        return [in_brief(error), *self.to_define({error.name, *used}, statements)]

    def _unwritten_behind(self, statements: Sequence[Statement]) -> list[str]:
        """The stubs that a cell needs, if the cell is the lesson's own."""
        if not all(s.is_stub or s.code.source in self.cases.handout_code for s in statements):
            return []
        program = History(self.namespace, self.cases.handout_code).program
        needs = program.needs(name for statement in statements for name in statement.uses)
        stubs = {name for s in needs.statements if s.is_stub for name in s.binds}
        return sorted(name for name in stubs if not is_started(name, self.namespace))


def _is_meant_for_reuse(name: str, setter: Statement) -> bool:
    """Whether it is a module, a function or a constant such as TERMS."""
    return bool(setter.imports) or setter.is_definition or (len(name) > 2 and name.isupper())


def _listed(names: Collection[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
