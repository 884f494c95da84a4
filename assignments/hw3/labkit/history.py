"""The cells that a student has run in this kernel, and the code behind an answer among them."""

from collections.abc import Iterable

from .namespace import Namespace
from .program import Program
from .statements import Code, Statement


def cells_run(namespace: Namespace) -> Program:
    shell = namespace["get_ipython"]() if "get_ipython" in namespace else None
    cells = shell.history_manager.input_hist_raw if shell else []
    return Program(Code(f"In[{number}]", cell) for number, cell in enumerate(cells))


def latest_behind(names: Iterable[str], history: Program) -> dict[str, Statement]:
    """The statement that last set each name, and each name that those use in turn."""
    found: dict[str, Statement] = {}
    pending = list(names)
    while pending:
        name = pending.pop()
        bindings = [s for s in history.bindings(name) if not s.syntax_error]
        if bindings and name not in found:
            found[name] = bindings[-1]
            pending += sorted(bindings[-1].uses)
    return found
