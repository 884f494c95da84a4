"""Digests that tell when an assignment has changed, and whether a change can alter a verdict."""

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from logitlab import paths
from logitlab.files import files_in, in_order

_MAKES_CASES = ["authoring/*.py", "build/cases.py", "course/strategies.py"]
_MAKES_CASES += [
    f"kit/{name}.py" for name in ("arguments", "comparing", "suite", "trial", "values")
]
_GRADES = ["bank.py", "editions.py", "grading/*.py", "intake/*.py", "kit/**/*.py", "sandbox/*.py"]
_MARKDOWN_CELL = re.compile(r"(?m)^# %% \[markdown\]\n(?:#(?! ?%%).*\n|\n)*")
_PROSE_SETTINGS = ("hints", "explanations", "advice")


def digest(*parts: str | bytes) -> str:
    hashes = (hashlib.sha256(p.encode() if isinstance(p, str) else p).digest() for p in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


def sources_digests(folder: Path) -> dict[str, str]:
    """A digest of each question's text and checks, and under "" one of the bank's other sources.

    They are quick, so every command can afford them. Text between questions is left out.
    """
    lesson, names = _text(folder / paths.LESSON), paths.questions_in(folder)
    title = "".join(re.findall(r"(?m)^# # .*", lesson)[:1])
    needs = _text(folder / paths.REQUIREMENTS) if (folder / paths.REQUIREMENTS).exists() else ""
    code = _MARKDOWN_CELL.sub("", lesson + "\n").rstrip()
    found = {"": digest(title, code, needs, data_digest(folder), *names, *_engine(*_MAKES_CASES))}
    for name in names:
        text = re.search(rf"(?s)name: *\W?{re.escape(name)}\b.*?END QUESTION", lesson)
        found[name] = digest(text[0] if text else "", *map(_text, _checks_files(folder, name)))
    return found


def checks_digest(folder: Path, name: str, data: str) -> str:
    """Of one question's checks without their prose, and of the digest of any data that they use."""
    checks = map(_without_prose, map(_text, _checks_files(folder, name)))
    return digest(data, *checks)


def data_digest(folder: Path) -> str:
    private = {n: data for n, data in files_in(folder / "checks").items() if n[-3:] != ".py"}
    files = files_in(folder / "data") | private
    return digest(*files, *files.values())


@cache
def judge_digest() -> str:
    """Of the reference, the shared strategies and the code that works cases out, without prose."""
    return digest(*map(_without_prose, _engine(*_MAKES_CASES)))


@cache
def grading_digest() -> str:
    """Of all of logitlab that stands between an upload and its verdicts."""
    return digest(*_engine(*_MAKES_CASES, *_GRADES))


@cache
def _engine(*patterns: str) -> list[str]:
    files = [file for pattern in patterns for file in in_order(paths.PACKAGE.glob(pattern))]
    return [_text(file) for file in [*files, *in_order(paths.reference_folder().glob("*.py"))]]


def _checks_files(folder: Path, name: str) -> list[Path]:
    """A question's own file, the helpers beside it, and other questions' that these import."""
    checks = folder / "checks"
    files = [
        checks / f"{name}.py",
        *in_order(checks.glob("_*.py")),
        *in_order(checks.glob("*/**/*.py")),
    ]
    for file in files:  # which grows meanwhile
        imported = re.findall(r"\w+", " ".join(re.findall(r"from \.(.*)", _text(file))))
        others = (checks / f"{word}.py" for word in dict.fromkeys(imported))
        files += [other for other in others if other not in files and other.is_file()]
    return files


def _text(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace")


@cache
def _without_prose(source: str) -> str:
    """Without comments, hints and docstrings. A measure's docstring stays: cases store it."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            node.keywords = [word for word in node.keywords if word.arg not in _PROSE_SETTINGS]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            decorators: Iterable[ast.AST] = getattr(node, "decorator_list", ())
            if ast.get_docstring(node) and "measure" not in map(ast.unparse, decorators):
                del node.body[0]
    # Versions of Python choose other quotes, and for an f-string another number of them.
    return re.sub(r"\bf'''(.*?)'''", r"f'\1'", ast.unparse(tree).replace('"', "'"))
