"""IPython as a notebook has it, but with no screen, and with shell commands that do nothing."""

import ast
import linecache
import sys
from inspect import CO_COROUTINE
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.execution import ExecutionMagics
from IPython.core.magics.script import ScriptMagics
from IPython.utils.text import SList
from traitlets.config import Config

from ..statements import Code


class _Compiler(CachingCompiler):
    """Files the body of a %%time cell under that cell, so that an error in it has a place."""

    body_file = ""

    def __call__(self, source: Any, filename: str, symbol: str, **_: Any) -> CodeType:
        if filename.startswith("<timed") and self.body_file:
            filename = self.body_file
        return super().__call__(source, filename, symbol)


class _OneRun(ExecutionMagics):
    def parse_options(self, *arguments: Any, **options: Any) -> Any:
        """Has %timeit run its statement once, since nobody will read the timing."""
        chosen, rest = super().parse_options(*arguments, **options)
        if arguments[1].startswith("n:r:"):
            chosen.update(n="1", r="1")
        return chosen, rest


class NotebookShell(InteractiveShell):
    compile: Any
    transform_cell: Any

    def __init__(self, home: Path) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        super().__init__(str(home), config=config, compiler_class=_Compiler)  # type: ignore[no-untyped-call]
        self.sources: dict[str, Code] = {}
        self.register_magics(_OneRun)
        for name in [*ScriptMagics(self).magics["cell"], "bash", "sh", "script"]:
            self.register_magic_function(lambda line, cell: None, "cell", name)
        vars(self.display_formatter)["format"] = lambda *_, **__: ({}, {})
        for name in ("open", "exit", "quit"):  # the child's own are in the builtins
            self.user_ns.pop(name, None)
        self.builtin_trap.__enter__()

    def execute(self, code: Code, shown_as: int = 0) -> None:
        """Runs one statement. With `shown_as`, its value becomes `_` and `Out[shown_as]`."""
        self.compile.body_file = ""
        if code.source.lstrip().startswith("%%"):
            body = code.source.lstrip().partition("\n")[2]
            blank_lines = len(body) - len(body.lstrip("\n"))
            first_line = code.first_line + 1 + blank_lines
            self.compile.body_file = self._file(Code(code.place, body[blank_lines:], first_line))
            value = self._evaluate(self.transform_cell(code.source).strip(), "<magic>", "eval")
        else:
            value = self._evaluate(code.source, self._file(code), "eval" if shown_as else "exec")
        if shown_as and value is not None:
            self.execution_count += shown_as - self.displayhook.prompt_count
            self.displayhook.update_user_ns(value)

    def _file(self, code: Code) -> str:
        name = f"<statement {len(self.sources)}>"
        self.sources[name] = code
        lines = [f"{line}\n" for line in code.source.split("\n")]
        linecache.cache[name] = (len(code.source), None, lines, name)
        return name

    def _evaluate(self, source: str, file: str, mode: str) -> Any:
        with self.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            compiled = self.compile(self.compile.ast_parse(source, file, mode), file, mode)
        value = eval(compiled, self.user_ns)
        if compiled.co_flags & CO_COROUTINE:
            import asyncio

            return asyncio.run(value)
        return value

    def run_cell(self, raw_cell: str, *_: Any, **__: Any) -> Any:
        """Magics such as %%capture run their body through this."""
        if raw_cell.lstrip().startswith("%%"):
            return self.execute(Code("a nested magic", raw_cell))
        file = self.compile.body_file or "<magic>"
        return self._evaluate(self.transform_cell(raw_cell), file, "exec")

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Magics report an error through this. It must end the statement."""
        if error := sys.exception():
            raise error

    def system(self, command: str) -> None:
        pass

    def getoutput(self, *_: Any, **__: Any) -> SList:
        return SList()

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass


def close_figures() -> None:
    """As a notebook does after each cell and at each `plt.show()`."""
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
        pyplot.close("all")
