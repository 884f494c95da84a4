"""IPython as a notebook has it, but with no screen, and with shell commands that do nothing."""

import ast
import linecache
import re
import sys
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.execution import ExecutionMagics
from IPython.core.magics.script import ScriptMagics
from IPython.utils.text import SList
from traitlets.config import Config

from ..source.statements import Code
from .limits_met import with_watched_handlers

# A kernel runs every cell in an event loop. Here only the statements that may need one get one.
_NEEDS_LOOP = re.compile(r"\b(await|async (for|with)|create_task|ensure_future|gather)\b")


class _Compiler(CachingCompiler):
    """Remembers where each piece of code stands, so that an error in it has a place."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.sources: dict[str, Code] = {}
        self.current = Code("", "")  # the statement that is running, or its cell magic's body

    def cache(self, transformed_code: str, number: int = 0, raw_code: str | None = None) -> str:
        """Return a new file name for this code, and note which statement it belongs to."""
        name = f"<statement {len(self.sources)}>"
        self.sources[name] = self.current
        lines = [] if "run_cell_magic" in transformed_code else transformed_code.splitlines(True)
        linecache.cache[name] = (len(transformed_code), None, lines, name)
        return name

    def ast_parse(self, source: str, *arguments: Any, **options: Any) -> ast.AST:
        """Parse the source, and make its `except` blocks note any limit that they catch."""
        tree = super().ast_parse(source, *arguments, **options)
        return with_watched_handlers(tree) if "except" in source else tree

    def __call__(self, source: Any, filename: str, symbol: str, **_: Any) -> CodeType:
        # %%time and its like compile their body themselves, which needs a place too.
        if filename.startswith("<timed") and "_magic(" not in self.current.source:
            filename = self.cache(self.current.source)
        return super().__call__(source, filename, symbol)


class _BriefTiming(ExecutionMagics):
    """IPython's magics, but with a quick %timeit. `NotebookShell` registers them."""

    def parse_options(self, *arguments: Any, **options: Any) -> Any:
        """Parse a magic's options, so that %timeit runs its statement once by default."""
        chosen, rest = super().parse_options(*arguments, **options)
        known_options = arguments[1]
        if known_options.startswith("n:r:"):  # the options that %timeit takes
            chosen.update({"n": "1", "r": "1", **chosen})
        return chosen, rest


class NotebookShell(InteractiveShell):
    """Runs a cell one statement at a time, so that each can have its own limit."""

    compile: Any
    display_formatter: Any
    transform_cell: Any
    _starts_cell = _ends_cell = True
    _shown_error: BaseException | None = None

    def __init__(self, home: Path) -> None:
        """Make it with `NotebookShell.instance(home)`, so that `IPython.get_ipython` finds it."""
        config = Config({"HistoryManager": {"enabled": False}, "IPKernelApp": {}})
        super().__init__(str(home), config=config, compiler_class=_Compiler)  # type: ignore[no-untyped-call]
        type(self).__name__ = "ZMQInteractiveShell"  # by which code asks if it is in a notebook
        self.register_magics(_BriefTiming)
        for name in [*ScriptMagics(self).magics["cell"], "bash", "sh", "script"]:
            self.register_magic_function(lambda line, cell: None, "cell", name)
        for name in ("open", "exit", "quit"):  # the child's own are in the builtins
            self.user_ns.pop(name, None)
        self._trigger, vars(self.events)["trigger"] = self.events.trigger, self._trigger_by_cell
        self.builtin_trap.__enter__()
        # IPython finishes loading on first use, which each forked child would otherwise repeat.
        self.display_formatter.format(self)
        self.execute(Code("", "pass"), cell=1, starts_cell=True, ends_cell=False)

    def execute(self, code: Code, cell: int, starts_cell: bool, ends_cell: bool) -> None:
        """Run one statement of the cell with that number, and raise what it raises."""
        python, is_cell_magic = code.source, code.source.lstrip().startswith("%%")
        if is_cell_magic:
            python, body = self.transform_cell(python), python.lstrip().partition("\n")[2]
            first_line = code.first_line + 1 + len(body) - len(body.lstrip("\n"))
            self.compile.current = Code(code.place, body.lstrip("\n"), first_line)
        else:
            self.compile.current = code
        self.execution_count, self._shown_error = cell, None
        self._starts_cell, self._ends_cell = starts_cell, ends_cell
        running = self.run_cell_async(code.source, store_history=ends_cell, transformed_cell=python)
        if _NEEDS_LOOP.search(python) and "asyncio.run(" not in python and not is_cell_magic:
            result = self.loop_runner(running)
        else:
            try:  # it awaits nothing, so one step takes it to its end
                running.send(None)
            except StopIteration as finished:
                result = finished.value
        if ends_cell or not result.success:
            self.events.trigger("post_execute")
            self.events.trigger("post_run_cell", result)
            close_figures()
        result.raise_error()
        if is_cell_magic and self._shown_error:  # such a magic shows an error, and hides it from us
            raise self._shown_error

    def _trigger_by_cell(self, event: str, *arguments: Any) -> None:
        """Fire one of IPython's events, but a "pre_" event only at a cell's first statement."""
        if self._starts_cell or not event.startswith("pre_"):
            self._trigger(event, *arguments)

    async def run_ast_nodes(self, *arguments: Any, **options: Any) -> Any:
        """Run parsed code. As in a notebook, only a cell's last statement displays its value."""
        if not self._ends_cell and options.get("interactivity") != "all":
            options["interactivity"] = "none"
        return await super().run_ast_nodes(*arguments, **options)

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Remember the error without a traceback, which is slow to make and has no reader."""
        if error := sys.exception():
            vars(sys).update(last_type=type(error), last_value=error)
        self._shown_error = error

    showsyntaxerror = showtraceback

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> Any:
        """Override IPython's, which formats a traceback for a history that nobody reads."""
        return {}

    def system(self, command: str) -> None:
        """Ignore a shell command, such as `!pip install`."""

    def getoutput(self, *_: Any, **__: Any) -> SList:
        """Ignore a shell command, such as `files = !ls`, and return no lines."""
        return SList()

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Ignore `%matplotlib`, and keep the backend that needs no screen."""
        return None, "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        """Ignore `%gui`."""

    def init_virtualenv(self) -> None:
        """Skip IPython's search for a virtual environment to add to the path."""


def close_figures() -> None:
    """Close all figures, as a notebook does after each cell and at each `plt.show()`."""
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
        pyplot.close("all")
