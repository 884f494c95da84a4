"""Read and write a quiz's folder, which lies beside course.toml.

The files for answers are written only where they are missing, so typed answers are never lost.
"""

import re
from pathlib import Path

from logitlab.assignment import paths
from logitlab.quizzes.stored import Quiz, encode_quiz, read_quiz
from logitlab.render.pages import render_page
from logitlab.sheets.quiz_answers import answer_columns
from logitlab.sheets.table import Cell, encode_csv
from logitlab.sheets.workbook import blank_text_workbook
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

KEY, ANSWERS, WORKBOOK = "key.csv", "answers.csv", "answers.xlsx"


def check_quiz_name(name: str, config: Path | None) -> None:
    """Refuse a name that a quiz cannot have, or that an assignment already has.

    It has to serve for a folder, a table in course.toml and a gradebook's column.
    """
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise UserError(f"{name!r} cannot name a quiz. Use letters, digits, - and _, as in quiz1.")
    if name in paths.assignments(paths.own_solutions(config)):
        raise UserError(
            f"{name} is an assignment. The quiz's own name comes first: logitlab quiz quiz1 {name}"
        )


def stored_quiz(config: Path | None, name: str) -> Quiz | None:
    """Return the course's quiz of that name, or None if it has not been drawn."""
    path = paths.quiz_folder(config, name) / paths.QUIZ
    if not path.is_file():
        return None
    if (quiz := read_quiz(path)).name != name:
        raise UserError(f"{path} holds the sheets of {quiz.name}. Give its folder that name again.")
    return quiz


def prefixes_in_use(config: Path | None) -> set[int]:
    """Return the two-digit prefixes of the sheet numbers of the course's quizzes."""
    folders = (paths.quiz_folder(config, name) for name in paths.quizzes(config))
    return {read_quiz(folder / paths.QUIZ).prefix for folder in folders}


def pages_name(sitting: int) -> str:
    """Return the name of the file to print for a sitting. The first sitting is 0."""
    return f"make-up-{sitting}.html" if sitting else "sheets.html"


def store(folder: Path, quiz: Quiz) -> None:
    """Store a quiz whose last sitting is new, with its key and the pages to print.

    The problems are written first, so no sheet can be printed whose problems are not stored.
    """
    pages = folder / pages_name(len(quiz.sittings) - 1)
    if pages.exists():
        raise UserError(
            f"{pages} may have been printed, but {paths.QUIZ} beside it does not have its sheets. "
            "Restore that file, or choose another name for the quiz."
        )
    write_atomically(folder / paths.QUIZ, encode_quiz(quiz))
    write_atomically(folder / KEY, _key_csv(quiz))
    write_missing(folder, quiz)


def write_missing(folder: Path, quiz: Quiz) -> list[Path]:
    """Write those of the quiz's files that are not there, and return them."""
    header = ["sheet", "student", *answer_columns(quiz.most_boxes)]
    written = []
    for name in [*map(pages_name, range(len(quiz.sittings))), KEY, ANSWERS, WORKBOOK]:
        if not (folder / name).exists():
            write_atomically(folder / name, _file_content(name, quiz, header))
            written.append(folder / name)
    return written


def _file_content(name: str, quiz: Quiz, header: list[str]) -> bytes:
    """Return the bytes of the quiz's file with this name. `header` is that of the answers."""
    for sitting, sheets in enumerate(quiz.sittings):
        if name == pages_name(sitting):
            return render_page("sheets", quiz=quiz, sheets=sheets)
    if name == KEY:
        return _key_csv(quiz)
    return blank_text_workbook(header) if name == WORKBOOK else encode_csv([header])


def _key_csv(quiz: Quiz) -> bytes:
    """Return key.csv: a row for each sheet, with the right answer for each of its boxes."""
    rows: list[list[Cell]] = [["sheet", *answer_columns(quiz.most_boxes)]]
    for sheet in quiz.sheets.values():
        keys: list[Cell] = [
            box.key if isinstance(box.key, str) else float(box.shown_key) for box in sheet.boxes
        ]
        padding = [None] * (quiz.most_boxes - len(keys))
        rows.append([sheet.number, *keys, *padding])
    return encode_csv(rows)
