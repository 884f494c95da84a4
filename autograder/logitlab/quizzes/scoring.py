"""Score one typed row of a quiz's answers.

If a typist or a spreadsheet may have changed an answer, its question gets a `concern`. That holds
the grade for a person, so such a slip does not cost points unnoticed.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from logitlab.assignment.digests import digest
from logitlab.grading.results import Result
from logitlab.kit.drills.judging import BoxVerdict, judge, judge_box
from logitlab.kit.drills.problem import Box, NumberBox
from logitlab.kit.drills.typed import possible_numbers
from logitlab.kit.judging.results import CheckResult, ExerciseResult
from logitlab.kit.kinds.quiz import Answered, TypedBox
from logitlab.kit.suites.headlines import WRONG_ANSWER
from logitlab.kit.suites.verdict import Failure
from logitlab.quizzes.numbering import passes_check
from logitlab.quizzes.stored import Quiz, Sheet
from logitlab.sheets.quiz_answers import TypedRow
from logitlab.sheets.table import parse_number

_EMPTY_BOX = re.compile(r"[-–—]*")
# What a spreadsheet makes of 3/7: "3/7/2027", "7-Mar" or "Mar 7".
_DATE = re.compile(r"\d+([-/.])\d+\1\d+.*|\d+[-/. ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-/. ]+\d+")
_DAY_NUMBERS = range(36_526, 73_051)  # how a spreadsheet stores the dates of this century
_LARGE_KEY = 10_000  # from here on, a wrong answer may look like such a date by chance
_SHOWN_LENGTH = 40  # characters of a cell, in a message


def why_unusable(quiz: Quiz, row: TypedRow) -> str:
    """Return why the row cannot be the answers to one of the quiz's sheets, or "" if it can."""
    number = row.sheet_number
    if not row.sheet:
        return "It has no sheet number."
    if number is None or not passes_check(number):
        return f"The sheet number {row.sheet[:_SHOWN_LENGTH]!r} is mistyped."
    if number not in quiz.sheets:
        first, last = min(quiz.sheets), max(quiz.sheets)
        return f"{quiz.name} has no sheet {number}. Its numbers run from {first} to {last}."
    boxes = len(quiz.sheets[number].boxes)
    if any(map(_answer_text, row.answers[boxes:])):
        return (
            f"Sheet {number} has {boxes} boxes, but the row goes on beyond a{boxes}. Has a "
            "decimal comma split a number? Type 0.43 for 0,43."
        )
    if not any(row.answers):
        return "It has no answers. If the sheet is empty, type - under a1."
    return ""


def row_digest(row: TypedRow) -> str:
    """Return a digest of the row's sheet number and answers.

    It stays the same if a spreadsheet only respells a number, as .5 to 0.5.
    """
    texts = [_answer_text(cell) for cell in row.answers]
    while texts and not texts[-1]:
        texts.pop()
    values = []
    for text in texts:
        number = parse_number(text)
        values.append(text.casefold() if number is None else repr(number))
    return digest(str(row.sheet_number), *values)


def score(quiz: Quiz, row: TypedRow, places: Collection[str]) -> Result:
    """Score a row that `why_unusable` accepts. Only the named `places` of the quiz count."""
    assert row.sheet_number
    sheet = quiz.sheets[row.sheet_number]
    texts = [_answer_text(cell) for cell in row.answers[: len(sheet.boxes)]]
    doubts = _typing_doubts(sheet, texts)
    exercises, problems = [], {}
    for name, problem, columns in zip(quiz.places, sheet.problems, sheet.columns(), strict=True):
        if name not in places:
            continue
        source = quiz.sources[problem.drill]
        outcome = judge(problem, [texts[at] for at in columns])
        boxes = [
            _typed_box(texts[at], verdict, credit)
            for at, verdict, credit in zip(columns, outcome.verdicts, outcome.credits, strict=True)
        ]
        problems[name] = Answered(source.homework, source.title, problem, boxes)
        own_doubts = dict.fromkeys(doubts[at] for at in columns if at in doubts)  # each once
        concern = f"{row.place}: {' '.join(own_doubts)}" if own_doubts else ""
        exercises.append(_exercise_result(name, source.minutes, problems[name], concern))
    return Result(quiz.name, "graded", "", f"sheet {sheet.number}", exercises, problems=problems)


def _answer_text(cell: str) -> str:
    """Return the answer in a cell, without the apostrophe that keeps a cell as text.

    A dash stands for an empty box, and gives "".
    """
    text = cell.removeprefix("'").strip()
    return "" if _EMPTY_BOX.fullmatch(text) else text


def _typed_box(text: str, verdict: BoxVerdict, credit: float) -> TypedBox:
    if mistake := verdict.mistake:
        return TypedBox(text, verdict.state, bool(credit), mistake.name, mistake.sentence)
    return TypedBox(text, verdict.state, bool(credit))


def _exercise_result(name: str, points: float, answered: Answered, concern: str) -> ExerciseResult:
    """Return the result of one place. Its boxes share its points equally."""
    pairs = list(zip(answered.problem.boxes, answered.boxes, strict=True))
    checks = [CheckResult(box.label, points / len(pairs), typed.earns) for box, typed in pairs]
    if all(check.passed for check in checks):
        return ExerciseResult(name, "passed", points, checks)
    if not any(typed.text for typed in answered.boxes):
        return ExerciseResult(name, "not started", points, checks, concern=concern)
    lines = tuple(
        f"{box.label}: yours {typed.text or 'is empty'}, expected {box.shown_key}"
        for box, typed in pairs
        if typed.state != "right"
    )
    known = [typed for typed in answered.boxes if typed.mistake]
    advice = "\n".join(typed.sentence for typed in known)
    failure = Failure(WRONG_ANSWER, lines, advice, known[0].mistake if known else "")
    return ExerciseResult(name, "failed", points, checks, failure, concern=concern)


def _typing_doubts(sheet: Sheet, texts: Sequence[str]) -> dict[int, str]:
    """Return, by position, why a box that is not right may differ from what the student wrote."""
    doubts: dict[int, str] = {}
    right = _positions_of_right_numbers(sheet, texts)
    right_without_slip = {
        why: _positions_of_right_numbers(sheet, mended)
        for why, mended in _rows_with_a_slip_undone(texts)
    }
    # Suspect the slip whose undoing makes most numbers right, if that is more than are right now.
    likeliest = max(right_without_slip, key=lambda why: len(right_without_slip[why]), default="")
    if likeliest and len(right_without_slip[likeliest]) > len(right):
        doubts |= dict.fromkeys(right_without_slip[likeliest] - right, likeliest)
    for at, (box, text) in enumerate(zip(sheet.boxes, texts, strict=True)):
        if why := _why_doubtful(box, text):
            doubts[at] = f"a{at + 1} is {text[:_SHOWN_LENGTH]!r}. {why}"
    return doubts


def _why_doubtful(box: Box, text: str) -> str:
    """Return why this one answer is unclear, or may have been garbled, or else "".

    A spreadsheet may have made a date or a percentage of it, or dropped its decimal mark.
    """
    verdict = judge_box(box, text)
    as_date = "Has a spreadsheet made a date of it? Type an apostrophe first, as in '3/7."
    if verdict.state == "unclear":
        return as_date if _DATE.fullmatch(text) else verdict.message
    if verdict.state != "wrong" or verdict.mistake or not isinstance(box, NumberBox):
        return ""
    number = possible_numbers(text, box.kind)[0]
    if number.is_integer() and int(number) in _DAY_NUMBERS and abs(box.key) < _LARGE_KEY:
        return as_date
    if number and box.is_near(100 * number, box.key):
        return "A hundred times that is right. Has a spreadsheet taken it for a percentage?"
    if number.is_integer() and box.kind != "whole":
        for decimals in range(1, len(text) + 1):
            if box.is_near(number / 10**decimals, box.key):
                return f"{number / 10**decimals:g} is right. Has its decimal mark been lost?"
    return ""


def _positions_of_right_numbers(sheet: Sheet, texts: Sequence[str]) -> set[int]:
    """Return the positions of the right numbers. Words, often right by chance, do not count."""
    return {
        at
        for at, (box, text) in enumerate(zip(sheet.boxes, texts, strict=True))
        if isinstance(box, NumberBox) and judge_box(box, text).state == "right"
    }


def _rows_with_a_slip_undone(texts: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each slip that could have moved answers to other columns, and the row without it.

    The slip is given as a sentence for the instructor. There are three kinds: a decimal comma that
    split a number, an extra empty cell, and an empty box that was skipped.
    """
    for at, text in enumerate(texts[:-1]):
        before, after, column = texts[:at], texts[at + 1 :], f"a{at + 1}"
        if re.fullmatch(r"[-−+]?\d*,\d+%?", joined := f"{text},{after[0]}"):
            why = f"Has a decimal comma split {joined} over {column} and the next column?"
            yield why, [*before, joined, *after[1:], ""]
        if not text:
            yield f"The answers after {column} fit one column earlier.", [*before, *after, ""]
        elif not texts[-1]:
            why = f"The answers from {column} on fit one column later. Was an empty box skipped?"
            yield why, [*before, "", text, *after[:-1]]
