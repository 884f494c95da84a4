"""Judge the answer to a concept question."""

from pathlib import Path

from logitlab.authoring.exercises import options_in
from logitlab.bank import Question
from logitlab.grading.results import CheckResult, ExerciseResult
from logitlab.kit.kinds import Options
from logitlab.kit.values import Value
from logitlab.kit.verdict import Failure

_TITLE = "is the right choice"


def judge_choice(question: Question, key: Options, answer: Value) -> ExerciseResult:
    chosen = key.chosen(answer)
    failure = public_failure = key.form_failure(question.name, answer, "", Path())
    if chosen and chosen != key.key:
        wrong = [letter for letter in chosen if letter not in key.key]
        advice = "\n".join(
            f"{letter}: {text}" for letter in wrong if (text := key.explanations[letter])
        )
        left_out = [letter for letter in key.key if letter not in chosen]
        options = options_in(question.prompt)
        failure = Failure(
            "is not the right choice",
            tuple(f"yours     {letter}. {options.get(letter, '')}" for letter in chosen),
            advice if wrong else "What you chose is true, but so is something that you left out.",
            f"chose_{'_'.join(wrong)}" if wrong else f"left_out_{'_'.join(left_out)}",
        )
    return ExerciseResult(
        question.name,
        "failed" if failure else "passed",
        question.points,
        [CheckResult(_TITLE, question.points, not failure)],
        failure,
        public_failure,
    )
