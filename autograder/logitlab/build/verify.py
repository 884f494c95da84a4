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
from logitlab.build.catalogue import one_answer_document, solved_document, variants
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.grading.solved import TIME_FACTOR, lesson_job, require_no_trouble, with_identity
from logitlab.intake.submission import Document
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.kinds.base import IDENTITY_VARIABLE, Variant
from logitlab.kit.plain_data.arguments import argument_values
from logitlab.kit.running.run import Run
from logitlab.kit.suites.suite import Case, Suite
from logitlab.kit.suites.trial import attempt_each
from logitlab.support.errors import UserError

MAX_DEGENERATE_SHARE = 0.25  # of a function's cases, above which `verify` advises others


@dataclass
class VerifyReport:
    """What `verify` found in one assignment, with counts of what it tried."""

    assignment: str
    cases: int = 0
    mistakes: int = 0
    right_answers: int = 0
    drills: int = 0
    problems: list[str] = field(default_factory=list)  # each could cause a wrong grade or message
    advice: list[str] = field(default_factory=list)


def verify(bank: Bank, *, with_lesson: bool) -> VerifyReport:
    """Grade the assignment's model answers, stubs and known answers, and report any faults.

    `with_lesson` adds two tests that need not be repeated for each seed: that the whole lesson
    runs, and that the reference passes the stored cases.
    """
    catalogue = variants(bank)
    right_answers = sum(variant.is_right for variant in catalogue)
    report = VerifyReport(bank.assignment, 0, len(catalogue) - right_answers, right_answers)
    with open_sandbox(must_confine=False) as sandbox:
        grader = SubmissionGrader(bank, sandbox, explains=False)
        lesson_errors = _lesson_problems(grader) if with_lesson else []
        if any(kind.has_own_run for kind in grader.kinds.values()):
            # otter goes on after a cell's error, so its masters have errors that cost no point.
            report.advice += lesson_errors
        else:
            report.problems += lesson_errors
        report.problems += model_problems(grader)
        for name, kind in grader.kinds.items():
            own = [variant for variant in catalogue if variant.question == name]
            problems = list(_grading_problems(grader, name, own))
            if suite := kind.function_suite:
                report.cases += len(suite.cases)
                if with_lesson:
                    problems += _stale_cases(bank, suite)
                report.advice += [f"{name}: {line}" for line in _advice_on_cases(grader, suite)]
            report.problems += [f"{name}: {problem}" for problem in problems]
    if report.problems:
        report.advice = []  # it waits until they are mended, or it would bury them
    else:
        report.advice += _advice_on_checks_files(bank)
    return report


def _lesson_problems(grader: SubmissionGrader) -> list[str]:
    """Run every cell of the solved lesson, and return its first error, if it has one."""
    bank = grader.bank
    job = lesson_job(grader.sandbox, solved_document(bank).code, bank.folder, bank.libraries)
    with Run(job) as run:
        run.go_to(len(job.steps))
    try:
        require_no_trouble(run)
    except UserError as error:
        return [str(error)]
    return []


def model_problems(grader: SubmissionGrader) -> Iterator[str]:
    """Grade the model answers, and yield a sentence for each that loses points.

    The student's id is given spaces and capitals, which must not change the data that it picks.
    """
    grader = copy(grader)
    grader.kinds = {name: kind.for_author() for name, kind in grader.kinds.items()}
    odd_id = f"f' {{{IDENTITY_VARIABLE}}} '.upper()"
    cells = with_identity(solved_document(grader.bank, with_check_cells=True).code, odd_id)
    for model in grader.grade(Document(paths.LESSON, tuple(cells), "")).exercises:
        if model.state != "passed":
            problem = f"{model.name}: the model answer loses points{_failure_details(model)}"
            if identity := grader.kinds[model.name].identity_variable:
                problem += f"\n    Does the lesson pick data by str({identity}).strip().casefold()?"
            yield problem


def _stale_cases(bank: Bank, suite: Suite) -> Iterator[str]:
    """Yield a problem if the reference fails the stored cases.

    That happens if a library that the reference uses has changed, which no digest detects.
    """
    exercise = load_exercise(bank.folder, suite.name)
    assert isinstance(exercise, Function)
    runner = LocalRunner(
        {suite.name: exercise.reference}, suite.name, TIME_FACTOR * suite.seconds, []
    )
    if not all(attempt.passed for attempt in attempt_each(suite.cases, runner)):
        redraw = f"logitlab build {bank.assignment} --redraw"
        yield f"the reference fails the stored cases. If it is right, run `{redraw}`."


def _grade_answer(grader: SubmissionGrader, name: str, source: str) -> ExerciseResult:
    return grader.grade(one_answer_document(grader.bank, name, source), only=name).exercises[0]


def _grading_problems(grader: SubmissionGrader, name: str, own: list[Variant]) -> Iterator[str]:
    """Grade a question's stub and its `own` known answers, and yield each wrong outcome.

    A right answer must get full marks. A mistake must lose points, and be recognised as itself.
    """
    if name not in paths.names_with_checks(grader.bank.folder):
        return
    stub = "\n".join(f"{answer} = ..." for answer in grader.kinds[name].answer_names(name))
    if _grade_answer(grader, name, stub).earned:
        yield "the stub earns points"
    results = {variant: _grade_answer(grader, name, variant.source) for variant in own}
    yield from _ranking_problems(results)
    for variant, result in results.items():
        named = result.failure.mistake if result.failure else ""
        named_in_public = result.public_failure.mistake if result.public_failure else ""
        if variant.is_right:
            if result.state != "passed":
                yield f"the right answer {variant.id} loses points{_failure_details(result)}"
        elif result.state == "passed":
            yield f"the mistake {variant.id} gets full marks"
        elif named != variant.id:
            matches = named or "no known mistake, or several"
            yield f"the mistake {variant.id} matches {matches}{_failure_details(result)}"
        elif named_in_public not in ("", variant.id):
            yield f"the public cases take the mistake {variant.id} for {named_in_public}"


def _ranking_problems(results: dict[Variant, ExerciseResult]) -> Iterator[str]:
    """Yield a problem for each nearly right mistake that earns no more than a plain one."""
    plain_mistakes = [
        (result.earned, variant.id)
        for variant, result in results.items()
        if not (variant.is_right or variant.is_nearly_right)
    ]
    most, best = max(plain_mistakes, default=(0.0, "an empty answer"))
    for variant, result in results.items():
        if variant.is_nearly_right and result.earned <= most:
            yield (
                f"the nearly right {variant.id} earns {result.earned:g}, but {best} earns "
                f"{most:g}. Does one fault cost it more than one check?"
            )


def _failure_details(result: ExerciseResult) -> str:
    """Return why an answer lost points, as indented lines to put after a sentence."""
    details = [result.failure.claim, *result.failure.example] if result.failure else []
    return "".join(
        f"\n    {line}" for line in [*details, *result.notes, *result.fault.splitlines()]
    )


def _advice_on_cases(grader: SubmissionGrader, suite: Suite) -> Iterator[str]:
    """Yield advice if a function's cases are too easy to pass by accident."""
    if np.mean([_is_degenerate(case) for case in suite.cases]) > MAX_DEGENERATE_SHARE:
        yield f"over {MAX_DEGENERATE_SHARE:.0%} of its cases are constant or zero"
    if _grade_answer(grader, suite.name, f"def {suite.name}(*_, **__): return 0").earned:
        yield "a function that always returns 0 earns points"


def _advice_on_checks_files(bank: Bank) -> list[str]:
    """Return a line for each thing that checks files lack, naming the questions that lack it."""
    lacking = defaultdict(list)
    for question in (q for q in bank.questions if q.name in paths.names_with_checks(bank.folder)):
        lacks = load_exercise(bank.folder, question.name).missing_aids(question.judged_by)
        if not question.hints:
            lacks = ["a hint", *lacks]
        for lack in lacks:
            lacking[lack].append(question.name)
    return [f"{', '.join(names)}: would teach more with {lack}" for lack, names in lacking.items()]


def _is_degenerate(case: Case) -> bool:
    """Return whether a case has a constant array or only zeros, which hide many mistakes."""
    values = argument_values(case.calls[0].arguments)
    for array in (value for value in values if isinstance(value, np.ndarray)):
        is_constant = len(np.unique(array)) <= 1
        if is_constant and (array.size > 1 or not array.any()):  # a lone entry counts only if 0
            return True
    return all(isinstance(value, float | int) and value == 0 for value in values)
