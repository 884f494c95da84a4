"""A notebook as last saved, and what it lacks of the work in the kernel."""

import ast
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from IPython.core.inputtransformer2 import TransformerManager

from .namespace import Namespace, is_started, names_used, own_function
from .public import OwnData, PublicCases
from .written import written_answer

_TIMING_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")  # the cell is still Python


@dataclass(frozen=True)
class SavedNotebook:
    path: Path
    code: dict[int, str]  # by the cell's number
    text: str

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            cells = json.loads(path.read_bytes())["cells"]
            sources = [(cell["cell_type"] == "code", "".join(cell["source"])) for cell in cells]
        except (OSError, ValueError, KeyError, TypeError):
            return None
        code = {n: source for n, (is_code, source) in enumerate(sources, start=1) if is_code}
        return cls(path, code, "\n\n".join(source for is_code, source in sources if not is_code))

    def is_of(self, cases: PublicCases) -> bool:
        checks = [f'grader.check("{name}")' for name in cases.questions]
        return any(check in source for source in self.code.values() for check in checks)


def shortcomings(saved: SavedNotebook, cases: PublicCases, namespace: Namespace) -> list[str]:
    """What the student should hear before handing this file in."""
    trees = {number: _parse(source) for number, source in saved.code.items()}
    in_file = _definitions(trees.values())
    in_kernel = _definitions(map(_parse, _cells_run(namespace)))
    identities = [q.identity for q in cases.questions.values() if isinstance(q, OwnData)]
    answers = list(dict.fromkeys([*identities, *cases.questions]))
    used = {used for name in answers for used in names_used(name, namespace)} - set(answers)
    helpers = sorted(name for name in used if own_function(name, namespace))

    unsaved, overridden, blank = [], [], []
    for name in answers + helpers:
        last_run = in_kernel[name][-1] if in_kernel[name] and is_started(name, namespace) else None
        if last_run and last_run not in in_file[name]:
            unsaved.append(name)
        elif last_run and last_run != in_file[name][-1]:
            overridden.append(name)
        elif not in_file[name] and not is_started(name, namespace):
            blank.append(name)
    # An import or a constant from a deleted cell lives on in the kernel, but not for the grader.
    unsaved += sorted(n for n in used - set(helpers) if in_kernel[n] and not in_file[n])
    written = {name: written_answer(saved.text, name) for name in cases.written}
    findings = {
        "The saved file lacks your latest {}. Save the notebook and run this cell again. If this "
        "message stays, you have edited or deleted that cell since you ran it.": unsaved,
        "The last definition counts, and further down there is another {} than the one you "
        "last ran. Delete the one you do not want.": overridden,
        "Python cannot read cell {} (counting from the top).": [
            str(number) for number, tree in trees.items() if tree is None
        ],
        "Not started: {}.": blank,
        "Written answers still blank in the saved file: {}.": [
            name for name, answer in written.items() if answer == ""
        ],
        "The cells around your answer to {} are gone, so it cannot be found. Copy your work into "
        "a new copy of the handout.": [name for name, answer in written.items() if answer is None],
    }
    return [
        message.format(", ".join(f"`{name}`" for name in names))
        for message, names in findings.items()
        if names
    ]


def _cells_run(namespace: Namespace) -> list[str]:
    if "get_ipython" not in namespace:
        return []
    return list(namespace["get_ipython"]().history_manager.input_hist_raw)


def _parse(cell: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(TransformerManager().transform_cell(_TIMING_MAGIC.sub("", cell)))
        except (SyntaxError, ValueError):
            return None


def _definitions(cells: Iterable[ast.Module | None]) -> defaultdict[str, list[str]]:
    """Each name's definitions in order, stubs aside, in a form that ignores comments and layout."""
    found = defaultdict(list)
    for statement in (statement for cell in cells if cell for statement in cell.body):
        if not _is_stub(statement):
            for name in _names_bound(statement):
                found[name].append(ast.dump(statement))
    return found


def _names_bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from _names_bound(child)


def _is_stub(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=ast.Constant(value)):
            return value is ...
        case ast.FunctionDef(body=[*_, ast.Expr(ast.Constant(value))] as body):
            return value is ... and len(body) <= 2 and isinstance(body[0], ast.Expr)
    return False
