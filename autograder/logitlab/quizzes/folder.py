"""A quiz's folder beside course.toml. A file that is in it is never replaced by a blank one."""

import re
from pathlib import Path

from logitlab.assignment import paths
from logitlab.quizzes.stored import Quiz, encode_quiz, read_quiz
from logitlab.render.pages import render_page
from logitlab.sheets.quiz_answers import answer_columns
from logitlab.sheets.table import Cell, encode_csv
from logitlab.sheets.workbook import blank_for_text
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

KEY, ANSWERS, WORKBOOK = "key.csv", "answers.csv", "answers.xlsx"


def refuse_name(name: str, config: Path | None) -> None:
    """A quiz's name is that of a folder, of a table in course.toml and of a gradebook's column."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise UserError(f"{name!r} cannot name a quiz. Use letters, digits, - and _, as in quiz1.")
    if name in paths.assignments(paths.own_solutions(config)):
        raise UserError(
            f"{name} is an assignment. The quiz's own name comes first: logitlab quiz quiz1 {name}"
        )


def stored_quiz(config: Path | None, name: str) -> Quiz | None:
    """The course's quiz of that name, if it has been drawn."""
    path = paths.quiz_folder(config, name) / paths.QUIZ
    if not path.is_file():
        return None
    if (quiz := read_quiz(path)).name != name:
        raise UserError(f"{path} holds the sheets of {quiz.name}. Give its folder that name again.")
    return quiz


def prefixes_in_use(config: Path | None) -> set[int]:
    """The digits that the sheet numbers of the course's quizzes start with."""
    folders = (paths.quiz_folder(config, name) for name in paths.quizzes(config))
    return {read_quiz(folder / paths.QUIZ).prefix for folder in folders}


def pages_name(sitting: int) -> str:
    """The file to print. The first sitting is 0."""
    return f"make-up-{sitting}.html" if sitting else "sheets.html"


def store(folder: Path, quiz: Quiz) -> None:
    """Store a quiz that has new sheets. The problems go first, so all that is printed is kept."""
    pages = folder / pages_name(len(quiz.sittings) - 1)
    if pages.exists():
        raise UserError(
            f"{pages} may have been printed, but {paths.QUIZ} beside it does not have its sheets. "
            "Restore that file, or choose another name for the quiz."
        )
    write_atomically(folder / paths.QUIZ, encode_quiz(quiz))
    write_atomically(folder / KEY, _key(quiz))
    write_missing(folder, quiz)


def write_missing(folder: Path, quiz: Quiz) -> list[Path]:
    """Write those of the quiz's files that are not there, and return them."""
    header = ["sheet", "student", *answer_columns(quiz.most_boxes)]
    written = []
    for name in [*map(pages_name, range(len(quiz.sittings))), KEY, ANSWERS, WORKBOOK]:
        if not (folder / name).exists():
            write_atomically(folder / name, _content(name, quiz, header))
            written.append(folder / name)
    return written


def _content(name: str, quiz: Quiz, header: list[str]) -> bytes:
    for sitting, sheets in enumerate(quiz.sittings):
        if name == pages_name(sitting):
            return render_page("sheets", quiz=quiz, sheets=sheets)
    if name == KEY:
        return _key(quiz)
    return blank_for_text(header) if name == WORKBOOK else encode_csv([header])


def _key(quiz: Quiz) -> bytes:
    rows: list[list[Cell]] = [["sheet", *answer_columns(quiz.most_boxes)]]
    for sheet in quiz.sheets.values():
        keys: list[Cell] = [
            box.key if isinstance(box.key, str) else float(box.shown_key) for box in sheet.boxes
        ]
        rows.append([sheet.number, *keys, *[None] * (quiz.most_boxes - len(keys))])
    return encode_csv(rows)
