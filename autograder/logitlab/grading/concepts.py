"""Judge the answer to a concept question."""

import re

from logitlab.bank import ChoiceKey, Question
from logitlab.grading.results import CheckResult, ExerciseResult
from logitlab.kit.choices import NOT_AN_OPTION, chosen_options, how_to_answer
from logitlab.kit.values import Value
from logitlab.kit.verdict import Failure

_TITLE = "is the right choice"


def options_in(prompt: str) -> dict[str, str]:
    """Each option's text, from a Markdown list of the form `- **a.** text`."""
    items = re.findall(r"^- \*\*(\w)\.\*\*(.*(?:\n .*)*)", prompt, re.MULTILINE)
    return {letter: " ".join(text.replace("$", "").split()) for letter, text in items}


def judge_choice(question: Question, key: ChoiceKey, answer: Value) -> ExerciseResult:
    chosen = chosen_options(answer, key.explanations, key.several)
    failure = public_failure = None
    if chosen is None:
        advice = how_to_answer(question.name, key.explanations, key.several)
        failure = public_failure = Failure(NOT_AN_OPTION, advice=advice)
    elif chosen != key.key:
        wrong = [letter for letter in chosen if letter not in key.key]
        advice = "\n".join(f"{letter}: {key.explanations[letter]}" for letter in wrong)
        left_out = [letter for letter in key.key if letter not in chosen]
        options = options_in(question.prompt)
        failure = Failure(
            "is not the right choice",
            tuple(f"yours     {letter}. {options.get(letter, '')}" for letter in chosen),
            advice or "What you chose is true, but so is something that you left out.",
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
