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


def run_steps(steps: list[Step], bank: Bank) -> list[Outputs]:
    """Run the steps, and return for each the outputs that may be shown.

    If a step's output turns out to be unfit to show, this changes its `output_status`.
    """
    outputs: list[Outputs] = []
    with _kernel(bank) as run:
        for step in steps:
            outputs.append([output for source in step.to_run for output in run(source, step)])
    failed = [step for step, own in zip(steps, outputs, strict=True) if _first_error(own)]
    if unexpected := [step for step in failed if not step.may_fail]:
        _require_solved_lesson_runs(steps, bank)
        # These steps work in the solved lesson, so they need an answer that `plan` overlooked.
        for step in unexpected:
            if step.output_status == "shown":
                step.output_status = "needs answers"
    shown = []
    for step, own in zip(steps, outputs, strict=True):
        safe = [output for output in map(_safe_output, own) if output]
        if step.output_status == "shown" and _shows_a_local_path(safe):
            step.output_status = "left out"
        shown.append(safe if step.output_status == "shown" else [])
    return shown


def _require_solved_lesson_runs(steps: list[Step], bank: Bank) -> None:
    """Raise `UserError` if the lesson fails even with all its answers.

    It is run in a kernel of its own, from which nothing is shown.
    """
    with _kernel(bank) as run:
        for step in steps:
            if (error := _first_error(run(step.solved, step))) and not step.may_fail:
                advice = "If it is meant to fail, give the cell the tag `raises-exception`."
                raise _cell_error(bank, step, f"fails with {error}\n{advice}")


@contextmanager
def _kernel(bank: Bank) -> Iterator[Callable[[str, Step], Outputs]]:
    """Start a kernel among the handout's files, and give a function that runs code in it."""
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
                raise _cell_error(bank, step, f"takes over {CELL_SECONDS} s.") from error
            except DeadKernelError as error:
                raise _cell_error(bank, step, "ends the kernel.") from error

        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cleanup_kc=True, cwd=str(folder), env=environment, **quiet):
            if error := _first_error(execute(f"exec({_SET_UP.read_text('utf-8')!r}, {{}})")):
                raise UserError(f"The kernel for {bank.assignment} cannot be set up: {error}")
            yield run


def _cell_error(bank: Bank, step: Step, what: str) -> UserError:
    first_line = step.solved.strip().partition("\n")[0]
    file = bank.folder / paths.LESSON
    return UserError(f"{file}: {step.place}, which starts with `{first_line}`, {what}")


def _first_error(outputs: Outputs) -> str:
    """Return the type and message of the first error among the outputs, or ""."""
    errors = (f"{o.ename}: {o.evalue}" for o in outputs if o.output_type == "error")
    return next(errors, "")


def _safe_output(output: Any) -> Any:
    """Return the output without any part that could quote code, or None if nothing is left.

    An error loses its traceback, and of the error stream only warnings are kept.
    """
    if output.output_type == "error":
        return new_output("error", ename=output.ename, evalue=output.evalue, traceback=[])
    if output.get("name") == "stderr":
        text = "".join(_WARNING.findall(output.text))
        return new_output("stream", name="stderr", text=text) if text else None
    return output


def _shows_a_local_path(outputs: Outputs) -> bool:
    """Return whether the outputs show a path of this machine."""
    texts = [str(output.get("text", output.get("evalue", ""))) for output in outputs]
    for output in outputs:
        texts += [str(v) for kind, v in output.get("data", {}).items() if kind.startswith("text/")]
    folders = [Path.home(), Path(sys.prefix), Path(sys.base_prefix), paths.PACKAGE]
    starts = [_SCRATCH, *(f"{folder}{os.sep}" for folder in folders)]
    texts = [text.replace("\\\\", "\\") for text in texts]  # `repr` doubles Windows's backslashes
    return any(start in text for text in texts for start in starts)
