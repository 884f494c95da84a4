"""From one typed row to a result. What a typist or a spreadsheet may have changed is never a 0."""

import re
from collections.abc import Collection, Iterator, Sequence

from logitlab.assignment.digests import digest
from logitlab.grading.results import Result
from logitlab.kit.drills.judging import BoxVerdict, judge, judge_box
from logitlab.kit.drills.problem import Box, NumberBox
from logitlab.kit.drills.typed import readings
from logitlab.kit.judging.results import CheckResult, ExerciseResult
from logitlab.kit.kinds.quiz import Answered, TypedBox
from logitlab.kit.suites.headlines import WRONG_ANSWER
from logitlab.kit.suites.verdict import Failure
from logitlab.quizzes.numbering import passes_check
from logitlab.quizzes.stored import Quiz, Sheet
from logitlab.sheets.quiz_answers import TypedRow
from logitlab.sheets.table import parse_number

_EMPTY_BOX = re.compile(r"[-–—]*")
_DATE = re.compile(r"\d+([-/.])\d+\1\d+.*|\d+[-/. ]+[^\W\d]{3,}.*|[^\W\d]{3,}[-/. ]+\d+")
_DAY_NUMBERS = range(36_526, 73_051)  # how a spreadsheet stores the dates of this century
_SHOWN = 40  # characters of a cell, in a message


def why_unusable(quiz: Quiz, row: TypedRow) -> str:
    """Why the row cannot be the answers to one of the quiz's sheets, or "" if it can."""
    number = row.sheet_number
    if not row.sheet:
        return "It has no sheet number."
    if number is None or not passes_check(number):
        return f"The sheet number {row.sheet[:_SHOWN]!r} is mistyped."
    if number not in quiz.sheets:
        first, last = min(quiz.sheets), max(quiz.sheets)
        return f"{quiz.name} has no sheet {number}. Its numbers run from {first} to {last}."
    boxes = len(quiz.sheets[number].boxes)
    if any(map(_written, row.answers[boxes:])):
        return (
            f"Sheet {number} has {boxes} boxes, but the row goes on beyond a{boxes}. Has a "
            "decimal comma split a number? Type 0.43 for 0,43."
        )
    if not any(row.answers):
        return "It has no answers. If the sheet is empty, type - under a1."
    return ""


def row_digest(row: TypedRow) -> str:
    """Of its sheet and answers. It stays if a spreadsheet only respells a number, as .5 to 0.5."""
    texts = [_written(cell) for cell in row.answers]
    while texts and not texts[-1]:
        texts.pop()
    values = (text.casefold() if (n := parse_number(text)) is None else repr(n) for text in texts)
    return digest(str(row.sheet_number), *values)


def score(quiz: Quiz, row: TypedRow, places: Collection[str]) -> Result:
    """The result of a usable row, on those of the quiz's places that count."""
    assert row.sheet_number
    sheet = quiz.sheets[row.sheet_number]
    texts = [_written(cell) for cell in row.answers[: len(sheet.boxes)]]
    doubts = _doubts(sheet, texts)
    exercises, problems = [], {}
    for name, problem, columns in zip(quiz.places, sheet.problems, sheet.columns(), strict=True):
        if name not in places:
            continue
        outcome, source = judge(problem, [texts[at] for at in columns]), quiz.sources[problem.drill]
        boxes = [
            _typed_box(texts[at], verdict, credit)
            for at, verdict, credit in zip(columns, outcome.verdicts, outcome.credits, strict=True)
        ]
        problems[name] = Answered(source.homework, source.title, problem, boxes)
        own = " ".join(dict.fromkeys(doubts[at] for at in columns if at in doubts))
        concern = f"{row.place}: {own}" if own else ""
        exercises.append(_exercise(name, source.minutes, problems[name], concern))
    return Result(quiz.name, "graded", "", f"sheet {sheet.number}", exercises, problems=problems)


def _written(cell: str) -> str:
    """Without the apostrophe that keeps a cell as text. A dash stands for an empty box."""
    text = cell.removeprefix("'").strip()
    return "" if _EMPTY_BOX.fullmatch(text) else text


def _typed_box(text: str, verdict: BoxVerdict, credit: float) -> TypedBox:
    known = (verdict.mistake.name, verdict.mistake.sentence) if verdict.mistake else ()
    return TypedBox(text, verdict.state, bool(credit), *known)


def _exercise(name: str, points: float, answered: Answered, concern: str) -> ExerciseResult:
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


def _doubts(sheet: Sheet, texts: Sequence[str]) -> dict[int, str]:
    """By position: why a box that earns nothing may not be what the student wrote."""
    doubts: dict[int, str] = {}
    right = _right_numbers(sheet, texts)
    slips = {why: _right_numbers(sheet, moved) for why, moved in _other_alignments(texts)}
    likeliest = max(slips, key=lambda why: len(slips[why]), default="")
    if likeliest and len(slips[likeliest]) > len(right):
        doubts |= dict.fromkeys(slips[likeliest] - right, likeliest)
    for at, (box, text) in enumerate(zip(sheet.boxes, texts, strict=True)):
        if why := _why_doubtful(box, text):
            doubts[at] = f"a{at + 1} is {text[:_SHOWN]!r}. {why}"
    return doubts


def _why_doubtful(box: Box, text: str) -> str:
    verdict = judge_box(box, text)
    as_date = "Has a spreadsheet made a date of it? Type an apostrophe first, as in '3/7."
    if verdict.state == "unclear":
        return as_date if _DATE.fullmatch(text) else verdict.message
    if verdict.state != "wrong" or verdict.mistake or not isinstance(box, NumberBox):
        return ""
    number = readings(text, box.kind)[0]
    if number.is_integer() and int(number) in _DAY_NUMBERS and abs(box.key) < 10_000:
        return as_date
    if number and box.is_near(100 * number, box.key):
        return "A hundred times that is right. Has a spreadsheet taken it for a percentage?"
    if number.is_integer() and box.kind != "whole":
        for decimals in range(1, len(text) + 1):
            if box.is_near(number / 10**decimals, box.key):
                return f"{number / 10**decimals:g} is right. Has its decimal mark been lost?"
    return ""


def _right_numbers(sheet: Sheet, texts: Sequence[str]) -> set[int]:
    """The positions of the numbers that are right. A word may well be right by chance."""
    return {
        at
        for at, (box, text) in enumerate(zip(sheet.boxes, texts, strict=True))
        if isinstance(box, NumberBox) and judge_box(box, text).state == "right"
    }


def _other_alignments(texts: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """The row as it would be without one slip that moves its later answers, with that slip."""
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
