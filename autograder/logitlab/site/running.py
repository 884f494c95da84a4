"""Run a lesson's steps in a kernel, and keep the outputs that may be shown."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook, new_output

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.site.plan import Step
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

CELL_SECONDS = 600

_SET_UP = Path(__file__).with_name("in_kernel.py")
_SCRATCH = "logitlab-site-"  # the start of the name of the kernel's folder
_WARNING = re.compile(r"(?m)^\w*Warning: .*\n")

Outputs = list[Any]


def outputs_of(steps: list[Step], bank: Bank) -> list[Outputs]:
    """The outputs of each step. A step whose output turns out to be unfit gets another `fate`."""
    with _kernel(bank) as run:
        outputs = [[o for source in step.to_run for o in run(source, step)] for step in steps]
    failed = [step for step, own in zip(steps, outputs, strict=True) if _error_in(own)]
    if unexpected := [step for step in failed if not step.may_fail]:
        _require_solved_lesson_runs(steps, bank)
        for step in unexpected:  # so it failed for want of an answer, by some hidden route
            step.fate = "needs answers" if step.fate == "shown" else step.fate
    outputs = [[*filter(None, map(_without_code, own))] for own in outputs]
    for step, own in zip(steps, outputs, strict=True):
        if step.fate == "shown" and _names_a_folder(own):
            step.fate = "left out"
    return [own if s.fate == "shown" else [] for s, own in zip(steps, outputs, strict=True)]


def _require_solved_lesson_runs(steps: list[Step], bank: Bank) -> None:
    """Runs it with all its answers, in a kernel from which nothing is shown."""
    with _kernel(bank) as run:
        for step in steps:
            if (error := _error_in(run(step.solved, step))) and not step.may_fail:
                advice = "If it is meant to fail, give the cell the tag `raises-exception`."
                raise _failure(bank, step, f"fails with {error}\n{advice}")


@contextmanager
def _kernel(bank: Bank) -> Iterator[Callable[[str, Step], Outputs]]:
    """Gives a function that runs code in this Python, in a folder with the handout's files."""
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, ignore_cleanup_errors=True) as scratch:
        (folder := Path(scratch, bank.assignment)).mkdir()
        for name, data in bank.data_files.items():
            write_atomically(folder / name, data)
        environment = os.environ | {
            "IPYTHONDIR": str(Path(scratch, ".ipython")),  # without the user's start-up files
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "PYTHONHASHSEED": "0",
        }
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        notebook = new_notebook(cells=[new_code_cell()])
        client = NotebookClient(notebook, manager, timeout=CELL_SECONDS, allow_errors=True)

        def execute(source: str) -> Outputs:
            return list(client.execute_cell(new_code_cell(source), 0).outputs)

        def run(source: str, step: Step) -> Outputs:
            try:
                return execute(source)
            except CellTimeoutError as error:
                raise _failure(bank, step, f"takes over {CELL_SECONDS} s.") from error
            except DeadKernelError as error:
                raise _failure(bank, step, "ends the kernel.") from error

        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cleanup_kc=True, cwd=str(folder), env=environment, **quiet):
            if error := _error_in(execute(f"exec({_SET_UP.read_text('utf-8')!r}, {{}})")):
                raise UserError(f"The kernel for {bank.assignment} cannot be set up: {error}")
            yield run


def _failure(bank: Bank, step: Step, what: str) -> UserError:
    first_line = step.solved.strip().partition("\n")[0]
    file = bank.folder / paths.LESSON
    return UserError(f"{file}: {step.place}, which starts with `{first_line}`, {what}")


def _error_in(outputs: Outputs) -> str:
    errors = (f"{o.ename}: {o.evalue}" for o in outputs if o.output_type == "error")
    return next(errors, "")


def _without_code(output: Any) -> Any:
    """An error loses its traceback, and of the error stream only warnings are kept."""
    if output.output_type == "error":
        return new_output("error", ename=output.ename, evalue=output.evalue, traceback=[])
    if output.get("name") == "stderr":
        text = "".join(_WARNING.findall(output.text))
        return new_output("stream", name="stderr", text=text) if text else None
    return output


def _names_a_folder(outputs: Outputs) -> bool:
    """Whether the outputs show a path of this machine."""
    texts = [str(output.get("text", output.get("evalue", ""))) for output in outputs]
    for output in outputs:
        texts += [str(v) for kind, v in output.get("data", {}).items() if kind.startswith("text/")]
    folders = [Path.home(), Path(sys.prefix), Path(sys.base_prefix), paths.PACKAGE]
    starts = [_SCRATCH, *(f"{folder}{os.sep}" for folder in folders)]
    return any(start in text.replace("\\\\", "\\") for text in texts for start in starts)
