"""Explain, in place of a traceback, why a cell of the lesson cannot run yet."""

from collections.abc import Collection
from types import TracebackType
from typing import Any

from .history import cells_run, latest_behind
from .namespace import Namespace, is_started


def explain_unfinished(namespace: Namespace, handout_code: Collection[str]) -> None:
    """From now on, in this kernel. Run All still stops at such a cell."""
    if "get_ipython" not in namespace:
        return

    def show(
        shell: Any, kind: type, error: Exception, trace: TracebackType, tb_offset: int | None = None
    ) -> list[str]:
        if waiting := _waiting_for(namespace, handout_code):
            names = " and ".join(waiting)
            words = f"This cell needs {names}, which you have not written yet. Put your answer in "
            words += "place of the ... above, run that cell, and then run this one again."
            shell._showtraceback(kind, error, [words])
        else:
            shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
        return []

    namespace["get_ipython"]().set_custom_exc((Exception,), show)


def _waiting_for(namespace: Namespace, handout_code: Collection[str]) -> list[str]:
    history = cells_run(namespace)
    given = [s for cell in history.cells[-1:] for s in cell if not s.is_stub]
    if not all(statement.code.source in handout_code for statement in given):
        return []
    used = {name for statement in given for name in statement.uses}
    used |= {name for s in latest_behind(used, history).values() for name in s.uses}
    stubs = {name for s in history.statements if s.is_stub for name in s.binds}
    return sorted(name for name in used & stubs if not is_started(name, namespace))
