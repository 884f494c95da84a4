"""In a child: note each limit that student code meets, even if the error is then caught.

Code that catches a `MemoryError` and returns nan would otherwise look plainly wrong.
"""

import ast
import builtins
import signal
import sys
import threading
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType
from typing import Any, TypeVar

from ..environment.lacks import Limit, limit_behind

Tree = TypeVar("Tree", bound=ast.AST)

_HOOK = "__note_limit__"
_met: list[Limit] = []


def note(limit: Limit | None) -> None:
    """Remember the first limit that is met."""
    if limit and not _met:
        _met.append(limit)


def take() -> Limit | None:
    """Return the first limit that was met since the last call, and forget it."""
    return _met.pop() if _met else None


def watch(folder: str) -> None:
    """Start to note limits: from signals, from threads, and in student modules in `folder`."""
    vars(builtins)[_HOOK] = lambda: note(limit_behind(sys.exception()))
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, lambda *_: note(Limit.FILE_SIZE))
    threading.excepthook = lambda failure: note(limit_behind(failure.exc_value))
    sys.unraisablehook = lambda failure: note(limit_behind(failure.exc_value))
    sys.path_importer_cache[folder] = FileFinder(folder, (_WatchingLoader, [".py"]))


def with_watched_handlers(tree: Tree) -> Tree:
    """Make each `except` block begin by noting the limit, if any, behind the error it caught."""
    for handler in ast.walk(tree):
        if isinstance(handler, ast.ExceptHandler):
            call = ast.parse(f"{_HOOK}()").body[0]
            for node in ast.walk(call):
                ast.copy_location(node, handler)
            handler.body.insert(0, call)
    return tree


class _WatchingLoader(SourceFileLoader):
    def source_to_code(self, data: Any, path: Any, *_: Any, **__: Any) -> CodeType:  # type: ignore[override]
        """Compile a student's module, with its `except` blocks made to note limits."""
        tree = with_watched_handlers(ast.parse(data, path))
        return compile(tree, path, "exec", dont_inherit=True)
