"""Prove an assignment: grade its model answers, stubs and catalogue by the ordinary path."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from logitlab.bank import Bank, ChoiceKey, PersonalSuite, Question, Rubric
from logitlab.build.catalogue import Variant, one_answer, solved, variants
from logitlab.grading.concepts import options_in
from logitlab.grading.grader import Grader, open_sandbox
from logitlab.grading.results import ExerciseResult
from logitlab.kit.arguments import values_in
from logitlab.kit.suite import Case, Suite

MIN_MISTAKES = 3
MIN_RIGHT_ANSWERS = 2
MAX_DEGENERATE_SHARE = 0.25


@dataclass
class Proof:
    assignment: str
    cases: int = 0
    mistakes: int = 0
    right_answers: int = 0
    problems: list[str] = field(default_factory=list)


def verify(bank: Bank) -> Proof:
    catalogue = variants(bank.assignment)
    right_answers = sum(variant.is_right for variant in catalogue)
    proof = Proof(bank.assignment, 0, len(catalogue) - right_answers, right_answers)
    with open_sandbox(bank.assignment, must_confine=False) as sandbox:
        grader = Grader(bank, sandbox)
        for model in grader.grade(solved(bank.assignment)).exercises:
            if model.state != "passed":
                proof.problems.append(
                    f"{model.name}: the model answer loses points{_because(model)}"
                )
        for question in bank.questions:
            own = [variant for variant in catalogue if variant.question == question.name]
            problems = [*_design_problems(question, own), *_grading_problems(grader, question, own)]
            proof.problems += [f"{question.name}: {problem}" for problem in problems]
            if isinstance(question.judged_by, Suite):
                proof.cases += len(_cases(question.judged_by))
    return proof


def _grading_problems(grader: Grader, question: Question, own: list[Variant]) -> Iterator[str]:
    if isinstance(question.judged_by, Rubric):
        return

    def grade(source: str) -> ExerciseResult:
        document = one_answer(grader.bank, question.name, source)
        return grader.grade(document, only=question.name).exercises[0]

    if grade(f"{question.name} = ...").earned or grade(f"def {question.name}(*_): return 0").earned:
        yield "the stub or a constant earns points"
    for variant in own:
        result = grade(variant.source)
        named = result.failure.mistake if result.failure else ""
        named_in_public = result.public_failure.mistake if result.public_failure else ""
        if variant.is_right:
            if result.state != "passed":
                yield f"the right answer {variant.id} loses points{_because(result)}"
        elif result.state == "passed":
            yield f"the mistake {variant.id} gets full marks"
        elif named != variant.id:
            matches = named or "no known mistake, or several"
            yield f"the mistake {variant.id} matches {matches}{_because(result)}"
        elif named_in_public not in ("", variant.id):
            yield f"the public cases take the mistake {variant.id} for {named_in_public}"


def _because(result: ExerciseResult) -> str:
    details = [result.failure.claim, *result.failure.example] if result.failure else []
    return "".join(
        f"\n    {line}" for line in [*details, *result.notes, *result.fault.splitlines()]
    )


def _design_problems(question: Question, own: list[Variant]) -> Iterator[str]:
    judged_by = question.judged_by
    if not question.hints:
        yield "it has no hint"
    if isinstance(judged_by, ChoiceKey):
        options = list(options_in(question.prompt))
        if options != list(judged_by.explanations):
            yield f"the master offers {options}, but there are explanations for other options"
    if isinstance(judged_by, Suite | PersonalSuite):
        if sum(not variant.is_right for variant in own) < MIN_MISTAKES:
            yield f"it has fewer than {MIN_MISTAKES} known mistakes"
        if sum(variant.is_right for variant in own) < MIN_RIGHT_ANSWERS:
            yield f"it has fewer than {MIN_RIGHT_ANSWERS} other right answers"
    if isinstance(judged_by, Suite):
        if not judged_by.checks[0].public:
            yield "its first check has no worked example"
        if not all(check.title for check in judged_by.checks):
            yield "a check has no docstring to be its title"
        if not all(mistake.hint for mistake in judged_by.mistakes):
            yield "a mistake has no docstring to be its hint"
        if np.mean([_is_degenerate(case) for case in _cases(judged_by)]) > MAX_DEGENERATE_SHARE:
            yield f"over {MAX_DEGENERATE_SHARE:.0%} of its cases are degenerate"


def _cases(suite: Suite) -> list[Case]:
    return [case for check in suite.checks for case in check.public + check.hidden]


def _is_degenerate(case: Case) -> bool:
    """An array that holds one value throughout, or only zeros for numbers, hides many mistakes."""
    values = values_in(case.calls[0].arguments)
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    return any(np.ptp(a.astype(float)) == 0 and (a.size > 1 or not a.any()) for a in arrays) or all(
        isinstance(value, float | int) and value == 0 for value in values
    )
