"""Verify an assignment: grade its model answers, stubs and known answers as a student's work."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.authoring.functions import Function
from logitlab.authoring.loading import load_exercise
from logitlab.build.catalogue import one_answer, solved, variants
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.grading.solved import TIME_FACTOR, lesson_job, require_no_trouble, with_identity
from logitlab.intake.submission import Document
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.kinds.base import IDENTITY_VARIABLE, Variant
from logitlab.kit.plain_data.arguments import values_in
from logitlab.kit.running.run import Run
from logitlab.kit.suites.suite import Case, Suite
from logitlab.kit.suites.trial import attempt_each
from logitlab.support.errors import UserError

MAX_DEGENERATE_SHARE = 0.25


@dataclass
class Proof:
    assignment: str
    cases: int = 0
    mistakes: int = 0
    right_answers: int = 0
    drills: int = 0
    problems: list[str] = field(default_factory=list)  # each could cause a wrong grade or message
    advice: list[str] = field(default_factory=list)


def verify(bank: Bank, *, with_lesson: bool) -> Proof:
    """`with_lesson` adds what no seed affects: the whole lesson, and stale stored cases."""
    catalogue = variants(bank)
    right_answers = sum(variant.is_right for variant in catalogue)
    proof = Proof(bank.assignment, 0, len(catalogue) - right_answers, right_answers)
    with open_sandbox(must_confine=False) as sandbox:
        grader = SubmissionGrader(bank, sandbox, explains=False)
        # otter goes on after a cell's error, so masters have some that cost no point.
        goes_on = any(kind.runs_alone for kind in grader.kinds.values())
        in_lesson = _lesson_problems(grader) if with_lesson else []
        (proof.advice if goes_on else proof.problems).extend(in_lesson)
        proof.problems += model_problems(grader)
        for name, kind in grader.kinds.items():
            own = [variant for variant in catalogue if variant.question == name]
            problems = list(_grading_problems(grader, name, own))
            if suite := kind.called:
                proof.cases += len(suite.cases)
                problems += _stale_cases(bank, suite) if with_lesson else []
                proof.advice += [f"{name}: {line}" for line in _advice_on_cases(grader, suite)]
            proof.problems += [f"{name}: {problem}" for problem in problems]
    # Advice waits until the problems are mended, or it would bury them.
    proof.advice = [] if proof.problems else [*proof.advice, *_what_is_lacking(bank)]
    return proof


def _lesson_problems(grader: SubmissionGrader) -> list[str]:
    """Runs every cell, as a student with all the right answers would."""
    bank = grader.bank
    with Run(lesson_job(grader.sandbox, solved(bank).code, bank.folder, bank.libraries)) as run:
        run.go_to(len(run.job.steps))
    try:
        require_no_trouble(run)
    except UserError as error:
        return [str(error)]
    return []


def model_problems(grader: SubmissionGrader) -> Iterator[str]:
    """Grades the model answers. The id gets spaces and capitals, which must not change the data."""
    grader = copy(grader)
    grader.kinds = {name: kind.for_author() for name, kind in grader.kinds.items()}
    odd_id = f"f' {{{IDENTITY_VARIABLE}}} '.upper()"
    cells = with_identity(solved(grader.bank, with_check_cells=True).code, odd_id)
    for model in grader.grade(Document(paths.LESSON, tuple(cells), "")).exercises:
        if model.state != "passed":
            problem = f"{model.name}: the model answer loses points{_details(model)}"
            if identity := grader.kinds[model.name].identity_variable:
                problem += f"\n    Does the lesson pick data by str({identity}).strip().casefold()?"
            yield problem


def _stale_cases(bank: Bank, suite: Suite) -> Iterator[str]:
    """Tries the reference on the stored cases, since no digest covers a library that it uses."""
    exercise = load_exercise(bank.folder, suite.name)
    assert isinstance(exercise, Function)
    runner = LocalRunner(
        {suite.name: exercise.reference}, suite.name, TIME_FACTOR * suite.seconds, []
    )
    if not all(attempt.passed for attempt in attempt_each(suite.cases, runner)):
        redraw = f"logitlab build {bank.assignment} --redraw"
        yield f"the reference fails the stored cases. If it is right, run `{redraw}`."


def _graded(grader: SubmissionGrader, name: str, source: str) -> ExerciseResult:
    return grader.grade(one_answer(grader.bank, name, source), only=name).exercises[0]


def _grading_problems(grader: SubmissionGrader, name: str, own: list[Variant]) -> Iterator[str]:
    if name not in paths.checked_in(grader.bank.folder):
        return
    stub = "\n".join(f"{answer} = ..." for answer in grader.kinds[name].answer_names(name))
    if _graded(grader, name, stub).earned:
        yield "the stub earns points"
    results = {variant: _graded(grader, name, variant.source) for variant in own}
    yield from _ranking_problems(results)
    for variant, result in results.items():
        named = result.failure.mistake if result.failure else ""
        named_in_public = result.public_failure.mistake if result.public_failure else ""
        if variant.is_right:
            if result.state != "passed":
                yield f"the right answer {variant.id} loses points{_details(result)}"
        elif result.state == "passed":
            yield f"the mistake {variant.id} gets full marks"
        elif named != variant.id:
            matches = named or "no known mistake, or several"
            yield f"the mistake {variant.id} matches {matches}{_details(result)}"
        elif named_in_public not in ("", variant.id):
            yield f"the public cases take the mistake {variant.id} for {named_in_public}"


def _ranking_problems(results: dict[Variant, ExerciseResult]) -> Iterator[str]:
    plain = [(r.earned, v.id) for v, r in results.items() if not (v.is_right or v.is_nearly_right)]
    most, best = max(plain, default=(0.0, "an empty answer"))
    for variant, result in results.items():
        if variant.is_nearly_right and result.earned <= most:
            yield (
                f"the nearly right {variant.id} earns {result.earned:g}, but {best} earns "
                f"{most:g}. Does one fault cost it more than one check?"
            )


def _details(result: ExerciseResult) -> str:
    details = [result.failure.claim, *result.failure.example] if result.failure else []
    return "".join(
        f"\n    {line}" for line in [*details, *result.notes, *result.fault.splitlines()]
    )


def _advice_on_cases(grader: SubmissionGrader, suite: Suite) -> Iterator[str]:
    if np.mean([_is_degenerate(case) for case in suite.cases]) > MAX_DEGENERATE_SHARE:
        yield f"over {MAX_DEGENERATE_SHARE:.0%} of its cases are constant or zero"
    if _graded(grader, suite.name, f"def {suite.name}(*_, **__): return 0").earned:
        yield "a function that always returns 0 earns points"


def _what_is_lacking(bank: Bank) -> list[str]:
    """What checks files lack beside the bundled ones, in one line for each thing."""
    lacking = defaultdict(list)
    for question in (q for q in bank.questions if q.name in paths.checked_in(bank.folder)):
        lacks = load_exercise(bank.folder, question.name).lacks(question.judged_by)
        for lack in lacks if question.hints else ["a hint", *lacks]:
            lacking[lack].append(question.name)
    return [f"{', '.join(names)}: would teach more with {lack}" for lack, names in lacking.items()]


def _is_degenerate(case: Case) -> bool:
    """An array that holds one value throughout, or only zeros for numbers, hides many mistakes."""
    values = values_in(case.calls[0].arguments)
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    return any(len(np.unique(a)) <= 1 and (a.size > 1 or not a.any()) for a in arrays) or all(
        isinstance(value, float | int) and value == 0 for value in values
    )
