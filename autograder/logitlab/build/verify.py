"""Verify an assignment: grade its model answers, stubs and known answers as a student's work."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from logitlab import paths
from logitlab.authoring.exercises import Function, Number
from logitlab.authoring.loading import load_exercise
from logitlab.bank import Bank, Question
from logitlab.build.catalogue import Variant, one_answer, solved, variants
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.grading.results import ExerciseResult
from logitlab.kit.arguments import values_in
from logitlab.kit.calling import LocalRunner
from logitlab.kit.kinds import Options, Variable
from logitlab.kit.program import Program
from logitlab.kit.running.public_run import job_for
from logitlab.kit.running.run import Run
from logitlab.kit.statements import Code, split
from logitlab.kit.suite import Case, Suite
from logitlab.kit.trial import attempt_each
from logitlab.submission import Document

MIN_MISTAKES = 3
MIN_RIGHT_ANSWERS = 2
MAX_DEGENERATE_SHARE = 0.25
TIME_FACTOR = 20  # the lesson and the reference get this many times the usual limits


@dataclass
class Proof:
    assignment: str
    cases: int = 0
    mistakes: int = 0
    right_answers: int = 0
    problems: list[str] = field(default_factory=list)  # each could cause a wrong grade or message
    advice: list[str] = field(default_factory=list)


def verify(bank: Bank, *, with_lesson: bool) -> Proof:
    """`with_lesson` adds what no seed affects: the whole lesson, and stale stored cases."""
    catalogue = variants(bank)
    right_answers = sum(variant.is_right for variant in catalogue)
    proof = Proof(bank.assignment, 0, len(catalogue) - right_answers, right_answers)
    with open_sandbox(must_confine=False) as sandbox:
        grader = SubmissionGrader(bank, sandbox, explains=False)
        proof.problems += _lesson_problems(grader) if with_lesson else []
        proof.problems += _model_problems(grader)
        for question in bank.questions:
            own = [variant for variant in catalogue if variant.question == question.name]
            problems = list(_grading_problems(grader, question, own))
            advice = list(_advice(grader, question, own))
            if isinstance(suite := question.judged_by, Suite):
                proof.cases += len(suite.cases)
                problems += _stale_cases(bank, suite) if with_lesson else []
            proof.problems += [f"{question.name}: {problem}" for problem in problems]
            proof.advice += [f"{question.name}: {line}" for line in advice]
    return proof


def _lesson_problems(grader: SubmissionGrader) -> list[str]:
    """Runs every cell, as a student with all the right answers would."""
    bank = grader.bank
    program = Program(solved(bank).code)
    job = job_for(grader.sandbox, program, bank.data_files, {}, bank.libraries, TIME_FACTOR)
    with Run(replace(job, whole_lesson=True)) as run:
        run.go_to(len(job.steps))
    first = [trouble.message for trouble in run.troubles.values()][:1]
    unlisted = f"\n    If it is a library, add it to {bank.folder / paths.REQUIREMENTS}."
    return [
        f"the solved {paths.LESSON} fails at {message}{unlisted * ('ModuleNotFound' in message)}"
        for message in first
    ]


def _model_problems(grader: SubmissionGrader) -> Iterator[str]:
    """Grades the model answers. The id gets spaces and capitals, which must not change the data."""
    cells, identity = [], grader.bank.identity_variable
    for cell in solved(grader.bank).code:
        for statement in split(cell):
            cells.append(statement.code)
            if identity in statement.binds:
                cells.append(Code(cell.place, f"{identity} = f' {{{identity}}} '.upper()"))
    kinds = grader.bank.automatic()
    for model in grader.grade(Document(paths.LESSON, tuple(cells), "")).exercises:
        if model.state != "passed":
            problem = f"{model.name}: the model answer loses points{_details(model)}"
            if getattr(kinds[model.name], "identity", ""):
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


def _grading_problems(
    grader: SubmissionGrader, question: Question, own: list[Variant]
) -> Iterator[str]:
    if question.is_automatic and _graded(grader, question.name, f"{question.name} = ...").earned:
        yield "the stub earns points"
    results = {variant: _graded(grader, question.name, variant.source) for variant in own}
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


def _advice(grader: SubmissionGrader, question: Question, own: list[Variant]) -> Iterator[str]:
    """What a question lacks beside the bundled ones. Only `--strict` fails on these."""
    name, kind = question.name, question.judged_by
    lacks = [] if question.hints else ["a hint"]
    if isinstance(kind, Options) and not all(kind.explanations.values()):
        lacks.append("an explanation of each option")
    if isinstance(kind, Suite | Variable):
        if sum(not variant.is_right for variant in own) < MIN_MISTAKES:
            lacks.append(f"{MIN_MISTAKES} known mistakes")
        if sum(variant.is_right for variant in own) < MIN_RIGHT_ANSWERS:
            is_number = isinstance(load_exercise(grader.bank.folder, name), Number)
            lacks += [f"{MIN_RIGHT_ANSWERS} other right answers"] * (not is_number)
    if isinstance(kind, Suite):
        if not kind.checks[0].public:
            lacks.append("`examples` on its first check, for the handout to try")
        if not any(check.hidden for check in kind.checks):
            lacks.append("hidden `cases`")
        if any(c.title == c.name for c in kind.checks) or not all(m.hint for m in kind.mistakes):
            lacks.append("a docstring on each check and mistake")
        if np.mean([_is_degenerate(case) for case in kind.cases]) > MAX_DEGENERATE_SHARE:
            yield f"over {MAX_DEGENERATE_SHARE:.0%} of its cases are constant or zero"
        if _graded(grader, name, f"def {name}(*_, **__): return 0").earned:
            yield "a function that always returns 0 earns points"
    if lacks:
        yield f"it would teach more with {'; '.join(lacks)}"


def _is_degenerate(case: Case) -> bool:
    """An array that holds one value throughout, or only zeros for numbers, hides many mistakes."""
    values = values_in(case.calls[0].arguments)
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    return any(len(np.unique(a)) <= 1 and (a.size > 1 or not a.any()) for a in arrays) or all(
        isinstance(value, float | int) and value == 0 for value in values
    )
