"""Tell whether a bank's cases are current, and whether a result is.

Whether a handout asked the same question is for editions.py to say.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from msgspec import msgpack

from logitlab.assignment import paths
from logitlab.assignment.bare_code import strip_comments
from logitlab.assignment.outline import read_outline
from logitlab.support.files import files_in, sorted_paths

# Each bank stores this, and unchanged checks keep their cases while it stays the same. Change it,
# to any other text, when the same checks would give other cases. A test says when the engine does
# that, and `verify` when the reference does.
CASES_VERSION = "572dd4db46b2048c"
# A change in one of these regrades nobody. All other code of the engine counts in `result_digest`.
_PACKAGES_THAT_AFFECT_NO_RESULT = {
    "build",
    "classroom",
    "cli",
    "demo",
    "hosts",
    "policy",
    "quizzes",  # a quiz's results are worked out afresh each time
    "render",
    "sheets",
    "site",
}


def digest(*parts: str | bytes) -> str:
    """Return sixteen hexadecimal characters that change when any part does."""
    hashes = (hashlib.sha256(p.encode() if isinstance(p, str) else p).digest() for p in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


def sources_digests(folder: Path) -> dict[str, str]:
    """Return digests of what a bank is built from. It is current while these stay the same.

    Each question has its own, of its cells and checks, so that git can merge two rewordings. The
    one under "" covers the title, all the lesson's code, the data and the libraries.
    """
    lesson = read_outline(folder / paths.LESSON)
    requirements = folder / paths.REQUIREMENTS
    libraries = text_of(requirements) if requirements.exists() else ""
    names = repr([[*lesson.questions], paths.names_with_checks(folder)])
    data = data_digest(folder)
    digests = {"": digest(lesson.title, *lesson.shared, names, libraries, data, CASES_VERSION)}
    for name, cells in lesson.questions.items():
        digests[name] = digest(*cells, *map(text_of, checks_files(folder, name)))
    return digests


def result_digest(folder: Path, *facts: object) -> str:
    """Return a digest of what decides a result, apart from the student's work.

    It covers the grader's code, the reference, the assignment in `folder`, and `facts` such as the
    limits and the library versions. A result is current while this stays the same, so identical
    work cannot get two grades. Comments and docstrings in the grader and the reference do not
    count.
    """
    files = {n: data for n, data in files_in(folder).items() if n.split("/")[0] != paths.DRILLS}
    return digest(msgpack.encode(facts), *_grading_code(), *files, *files.values())


def data_digest(folder: Path) -> str:
    """Return a digest of the files that students get, and of any data among the checks."""
    private = {n: data for n, data in files_in(folder / "checks").items() if n[-3:] != ".py"}
    files = files_in(folder / "data") | private
    for part in (paths.FILES, paths.GRADERS_FILES):
        files |= files_in(folder / part, part)
    return digest(*files, *files.values())


def checks_files(folder: Path, name: str) -> list[Path]:
    """Return the Python files that a question's checks may rest on, or [] if it has no checks file.

    They are its own file, all helpers (`_*.py` and subfolders), and what these import beside them.
    """
    checks = folder / "checks"
    if not (own := checks / f"{name}.py").is_file():
        return []
    files = [own, *sorted_paths(checks.glob("_*.py")), *sorted_paths(checks.glob("*/**/*.py"))]
    for file in files:  # the loop also visits the files that it appends
        relative_imports = " ".join(re.findall(r"from \.(.*)", text_of(file)))
        words = dict.fromkeys(re.findall(r"\w+", relative_imports))  # any may name a module
        others = (checks / f"{word}.py" for word in words)
        files += [other for other in others if other not in files and other.is_file()]
    return files


def text_of(file: Path) -> str:
    """Return a file's text, the same whichever line endings and byte order mark it has."""
    return file.read_text("utf-8-sig", errors="replace")


@cache
def _grading_code() -> list[str]:
    """Return each source file that can affect a result, without comments and docstrings."""
    left_out = {*_PACKAGES_THAT_AFFECT_NO_RESULT, "bundled"}
    packages = [folder for folder in paths.PACKAGE.iterdir() if folder.name not in left_out]
    files = [file for package in packages if package.is_dir() for file in package.rglob("*.py")]
    files += [*paths.PACKAGE.glob("*.py"), *paths.reference_folder().glob("*.py")]
    return [strip_comments(text_of(file)) for file in sorted_paths(files)]
