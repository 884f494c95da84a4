"""A quiz for the simulated class, and its answers as an assistant would type them."""

import random
from pathlib import Path

from logitlab.assignment import paths
from logitlab.demo.sample_class import SIZE
from logitlab.kit.drills.problem import Box, NumberBox
from logitlab.quizzes import drawing, folder
from logitlab.sheets import write_table
from logitlab.sheets.quiz_answers import answer_columns
from logitlab.sheets.table import Cell

NAME = "quiz1"
_MISTYPED = 16  # the student whose sheet number has a wrong digit


def write_quiz(config: Path, assignment: str) -> Path:
    """Write the class's answers to the quiz, and return their file. Draw the quiz if need be."""
    if (quiz := folder.stored_quiz(config, NAME)) is None:
        quiz = drawing.new_quiz(NAME, drawing.Drills([assignment], None), SIZE, seed=0, taken=())
        folder.store(paths.quiz_folder(config, NAME), quiz)
    rng = random.Random(0)
    rows: list[list[Cell]] = [["sheet", "student", *answer_columns(quiz.most_boxes)]]
    for student, sheet in enumerate(rng.sample(quiz.sittings[0], SIZE - 1), start=1):
        skill = random.Random(student).uniform(0.35, 1)  # the same as in the homework
        number = sheet.number + 5000 if student == _MISTYPED else sheet.number
        answers = [_random_answer(box, skill, rng) for box in sheet.boxes]
        rows.append([number, f"s{student:03}", *answers])
    path = config.parent / "sample-quiz-answers.csv"
    write_table(path, rows)
    return path


def _random_answer(box: Box, skill: float, rng: random.Random) -> Cell:
    """Return the key with the chance `skill`, and otherwise a guess, a known mistake or a blank."""
    is_right = rng.random() < skill
    if not isinstance(box, NumberBox):
        return box.key if is_right else rng.choice(box.options)
    if is_right:
        return float(box.shown_key)
    return round(rng.choice(box.mistakes).value, box.decimals) if box.mistakes else None
