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

from ..environment.libraries import format_versions, installed_versions, is_importable
from ..source.statements import Statement

# An `except` clause that would catch a failed import.
_FALLBACK = re.compile(r"except\W*(:|Exception|ImportError|ModuleNotFoundError)")
_NEEDS_PROCESS_OR_NETWORK = re.compile(
    r"(multiprocessing|subprocess|socket|urllib\.request|http)\b|.*\.ProcessPoolExecutor"
)


def refused_imports(statements: Iterable[Statement], allowed: Collection[str]) -> list[str]:
    """Return the packages that the grader refuses, and that are imported with no fallback."""
    unguarded = (s for s in statements if not _FALLBACK.search(s.code.source))
    modules = {module for statement in unguarded for module in statement.imports}
    return sorted({module.partition(".")[0] for module in modules if _is_refused(module, allowed)})


def _is_refused(module: str, allowed: Collection[str]) -> bool:
    is_available = is_importable(module, allowed, (os.getcwd(), tempfile.gettempdir()))
    return not is_available or bool(_NEEDS_PROCESS_OR_NETWORK.match(module))


def other_versions(grader_versions: Mapping[str, str]) -> dict[str, str]:
    """Return the versions installed here that differ from the grader's in major or minor number."""
    return {
        name: version
        for name, version in installed_versions(tuple(grader_versions)).items()
        if name in grader_versions
        and version.split(".")[:2] != grader_versions[name].split(".")[:2]
    }


def version_note(grader_versions: Mapping[str, str]) -> list[str]:
    """Return a note on which versions differ and what to do about it, or [] if they agree."""
    if not (yours := other_versions(grader_versions)):
        return []
    theirs = format_versions({name: grader_versions[name] for name in yours})
    note = f"You have {format_versions(yours)}, but the grader has {theirs}."
    if "google.colab" in sys.modules:
        note += " On Colab, leave them as they are, for Colab needs its own versions."
    elif "Python" in yours:
        note += " To get the grader's, start Jupyter with `uv run jupyter lab`."
    else:
        note += " `pip install -r requirements.txt` installs the grader's libraries."
    return [note]


def version_risks(
    grader_versions: Mapping[str, str], statements: Iterable[Statement], outdated: Iterable[str]
) -> list[str]:
    """Return a warning for each way in which the code may fail under the grader's versions.

    `outdated` holds the deprecation warnings that the libraries gave here.
    """
    if not other_versions(grader_versions):
        return []
    risks = [f"The grader's versions may refuse this: {warning}" for warning in outdated]
    major, minor = map(int, grader_versions["Python"].split("."))
    for statement in statements:
        if reason := _why_too_new(statement.code.source, (major, minor)):
            risks.append(f"The grader's Python cannot read it: {reason}.")
    if not risks:
        return []
    return [*dict.fromkeys(risks), *version_note(grader_versions)]


def _why_too_new(source: str, python: tuple[int, int]) -> str:
    """Return why that version of Python cannot read the source, or "" if it can."""
    if source.startswith("%%"):  # a cell magic, which need not be Python
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source, feature_version=python)
    except SyntaxError as error:
        return error.msg
    if python < (3, 12) and _reuses_quotes_in_f_string(source):  # which `feature_version` misses
        return "inside an f-string, use the other kind of quotes"
    return ""


def _reuses_quotes_in_f_string(source: str) -> bool:
    """Return whether a string within an f-string's braces has that f-string's own quotes."""
    quotes: list[str] = []  # of the f-strings that are open
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, text = tokenize.tok_name[token.type], token.string.lstrip("bfruBFRU")
        if kind in ("STRING", "FSTRING_START") and text.startswith(tuple(quotes)):
            return True
        if kind == "FSTRING_START":
            quotes.append(text)
        elif kind == "FSTRING_END":
            quotes.pop()
    return False
