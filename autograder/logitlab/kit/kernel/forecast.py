"""Tell a student when an answer that works in their kernel may not work when it is graded."""

import ast
import io
import os
import re
import sys
import tempfile
import tokenize
import warnings
from collections.abc import Collection, Iterable, Mapping

from ..environment.libraries import installed_versions, is_importable, listed
from ..source.statements import Statement

_FALLBACK = re.compile(r"except\W*(:|Exception|ImportError|ModuleNotFoundError)")
_NEEDS_PROCESS_OR_NETWORK = re.compile(
    r"(multiprocessing|subprocess|socket|urllib\.request|http)\b|.*\.ProcessPoolExecutor"
)


def lacking(statements: Iterable[Statement], allowed: Collection[str]) -> list[str]:
    """The modules that the grader refuses, and that these statements import without a fallback."""
    certain = (s for s in statements if not _FALLBACK.search(s.code.source))
    modules = {module for statement in certain for module in statement.imports}
    return sorted({module.partition(".")[0] for module in modules if _is_refused(module, allowed)})


def _is_refused(module: str, allowed: Collection[str]) -> bool:
    is_available = is_importable(module, allowed, (os.getcwd(), tempfile.gettempdir()))
    return not is_available or bool(_NEEDS_PROCESS_OR_NETWORK.match(module))


def other_versions(graders: Mapping[str, str]) -> dict[str, str]:
    """Those installed here that differ from the grader's in more than the patch number."""
    return {
        name: version
        for name, version in installed_versions(tuple(graders)).items()
        if name in graders and version.split(".")[:2] != graders[name].split(".")[:2]
    }


def version_note(graders: Mapping[str, str]) -> list[str]:
    """Which versions differ and what to do about it, or nothing if they agree."""
    if not (yours := other_versions(graders)):
        return []
    theirs = listed({name: graders[name] for name in yours})
    note = f"You have {listed(yours)}, but the grader has {theirs}."
    if "google.colab" in sys.modules:
        note += " On Colab, leave them as they are, for Colab needs its own versions."
    elif "Python" in yours:
        note += " To get the grader's, start Jupyter with `uv run jupyter lab`."
    else:
        note += " `pip install -r requirements.txt` installs the grader's libraries."
    return [note]


def version_risks(
    graders: Mapping[str, str], statements: Iterable[Statement], outdated: Iterable[str]
) -> list[str]:
    """`outdated` holds what the libraries here have said that they will stop supporting."""
    if not other_versions(graders):
        return []
    risks = [f"The grader's versions may refuse this: {warning}" for warning in outdated]
    major, minor = map(int, graders["Python"].split("."))
    for statement in statements:
        if reason := _too_new(statement.code.source, (major, minor)):
            risks.append(f"The grader's Python cannot read it: {reason}.")
    return risks and [*dict.fromkeys(risks), *version_note(graders)]


def _too_new(source: str, python: tuple[int, int]) -> str:
    if source.startswith("%%"):
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source, feature_version=python)
    except SyntaxError as error:
        return error.msg
    quotes: list[str] = []  # of the f-strings that are open
    for token in tokenize.generate_tokens(io.StringIO(source).readline) if python < (3, 12) else ():
        kind, text = tokenize.tok_name[token.type], token.string.lstrip("bfruBFRU")
        if kind in ("STRING", "FSTRING_START") and text.startswith(tuple(quotes)):
            return "inside an f-string, use the other kind of quotes"
        if kind == "FSTRING_START":
            quotes.append(text)
        elif kind == "FSTRING_END":
            quotes.pop()
    return ""
