"""Draw a function exercise's cases with Hypothesis, and work each one out."""

import ast
import inspect
import itertools
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.strategies import SearchStrategy
from msgspec.structs import replace

from logitlab.authoring.checks import CheckSpec, Inputs, MistakeSpec
from logitlab.authoring.functions import Curve, Function
from logitlab.authoring.loading import errors_located_in
from logitlab.authoring.mistakes import with_mistakes
from logitlab.authoring.sources import standalone_source
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.causes.calls import record_calls
from logitlab.kit.plain_data import arguments
from logitlab.kit.plain_data.values import as_python, plain
from logitlab.kit.source.statements import names_in
from logitlab.kit.suites.suite import Case, Check, Picture, Suite
from logitlab.support.errors import UserError

DRAWS_PER_CASE = 20  # at most, since some draws are repeats or are refused
CASES_WITH_USES = 4  # how many hidden cases of each check record the model answer's calls
MAX_USES = 16  # a case with more such calls records none
MODEL_TIME_FACTOR = 20  # the model answer gets this many times the limit while they are recorded
SIMPLE_DRAWS = 10  # Hypothesis starts with simple inputs, which are much the same for every seed
USUAL_COUNT = 50  # hidden cases of a check that gives no `count`, if its strategy has so many

S = TypeVar("S", bound=Suite)


class _EnoughCases(BaseException):
    """Leaves Hypothesis at once: it would take an `Exception` for a failure and replay it."""


def draw_suite(name: str, exercise: Function, seed: int, handout: Suite | None = None) -> Suite:
    """Return a function's suite: each check's cases, and how the known mistakes fail them.

    The public cases of `handout`, if given, are kept, so that one handout serves every seed.
    """
    checks = []
    for number, spec in enumerate(exercise.checks):
        label = f"{name} {spec.name}"
        with errors_located_in(spec.function):
            if handout:
                public = handout.checks[number].public
            else:
                public = _given_cases(exercise, spec, spec.examples)
                public += _drawn_cases(exercise, spec, spec.public, f"{label} public", public)
            hidden = _given_cases(exercise, spec, spec.always)
            hidden += _drawn_cases(
                exercise, spec, spec.count, f"{label} {seed}", public + hidden, must_vary=seed != 0
            )
            if not public + hidden:
                raise UserError("This check has no cases. Give it `cases=` or `examples=`.")
        checks.append(Check(spec.name, spec.title, spec.advice, float(spec.points), public, hidden))
    if not checks:
        raise UserError("The exercise has no check. Add a function with `@exercise.check(...)`.")

    parameters = list(inspect.signature(exercise.reference).parameters)
    suite = Suite(
        name,
        parameters,
        checks,
        mistakes=[],
        seconds=float(exercise.seconds),
        forbidden=list(exercise.forbidden),
        picture=_target_curve(exercise, exercise.picture, parameters) if exercise.picture else None,
        takes_pandas=any(_takes_pandas(case) for c in checks for case in c.public + c.hidden),
    )
    return _with_known_mistakes(suite, exercise)


def _with_known_mistakes(suite: Suite, exercise: Function) -> Suite:
    """Run each of the exercise's mistakes on the suite, and return it with their outputs."""

    def define(mistake: MistakeSpec) -> dict[str, Any]:
        namespace: dict[str, Any] = {}
        exec(standalone_source(mistake.function, suite.name), namespace)
        return namespace

    return with_mistakes(suite, exercise.mistakes, define)


def with_current_wording(suite: Suite, exercise: Function) -> Suite:
    """Return the same cases, with the titles, advice and hints of the present checks file."""
    if any(mistake.hidden and mistake.hidden.later is None for mistake in suite.mistakes):
        suite = _with_known_mistakes(suite, exercise)  # an older bank lacks `Trace.later`
    checks = zip(suite.checks, exercise.checks, strict=True)
    mistakes = zip(suite.mistakes, exercise.mistakes, strict=True)
    return replace(
        suite,
        checks=[replace(check, title=spec.title, advice=spec.advice) for check, spec in checks],
        mistakes=[replace(mistake, hint=spec.hint) for mistake, spec in mistakes],
    )


def with_model_calls(suite: S, model_code: Sequence[str], questions: Collection[str]) -> S:
    """Return the suite with the model answer's calls recorded in its cases' `uses`.

    Those are its calls to the other `questions`, and to functions that it is given as arguments.
    Feedback compares a student's calls with them. They are recorded for the public cases and the
    first few hidden ones of each check.
    """
    used = {name for source in model_code for name in names_in(ast.parse(source))}
    others = sorted(used.intersection(questions) - {suite.name})
    if not others and not _takes_a_function(suite.cases[0]):
        return suite
    namespace: dict[str, Any] = {}
    try:
        exec("\n".join(model_code), namespace)
    except Exception:  # it needs the handout's folder. `verify` tells of any real fault
        return suite
    runner = LocalRunner(namespace, suite.name, MODEL_TIME_FACTOR * suite.seconds, [])

    def with_calls(case: Case) -> Case:
        call = case.calls[0].arguments
        is_random = any(isinstance(v, np.random.Generator) for v in arguments.argument_values(call))
        if len(case.calls) > 1 or is_random or arguments.is_special(call):
            return case
        uses = record_calls(case, suite, others, runner) or []
        return replace(case, uses=uses if len(uses) <= MAX_USES else [])

    checks = []
    for check in suite.checks:
        hidden = [*map(with_calls, check.hidden[:CASES_WITH_USES]), *check.hidden[CASES_WITH_USES:]]
        checks.append(replace(check, public=[*map(with_calls, check.public)], hidden=hidden))
    return replace(suite, checks=checks)


def _given_cases(exercise: Function, spec: CheckSpec, examples: Sequence[Inputs]) -> list[Case]:
    return [case for inputs in examples for case in spec.make_cases(exercise.student, inputs)]


def _drawn_cases(
    exercise: Function,
    spec: CheckSpec,
    count: int | None,
    seed: str,
    taken: list[Case],
    *,
    must_vary: bool = False,
) -> list[Case]:
    """Return the cases of `count` distinct inputs that are not in `taken`, the smallest first.

    If `count` is None, up to `USUAL_COUNT` are drawn, and it fails only if none can be. With
    `must_vary`, the last input comes from after the `SIMPLE_DRAWS`, if the strategy has so many.
    """
    if count == 0 or (count is None and spec.cases is None):
        return []
    if spec.cases is None:
        raise UserError("`count` and `public` need `cases=` to draw from.")
    fewest = count or 1
    count = count or USUAL_COUNT
    seen = {tuple(case.calls) for case in taken}
    drawn: list[list[Case]] = []
    refusals = ["the strategy has too few distinct inputs"]

    def keep_if_new(inputs: Inputs) -> None:
        try:
            cases = spec.make_cases(exercise.student, inputs, shrinkable=True)
        except ValueError as refusal:  # from `assume`, or from the reference
            refusals.append(str(refusal))
            return
        if tuple(cases[0].calls) not in seen:
            seen.add(tuple(cases[0].calls))
            drawn.append(cases)

    numbers = itertools.count(1)
    passed_over: list[Inputs] = []

    def take(inputs: Inputs) -> None:
        is_simple = next(numbers) <= SIMPLE_DRAWS
        if must_vary and is_simple and len(drawn) == count - 1:
            passed_over.append(inputs)
        else:
            keep_if_new(inputs)
        if len(drawn) == count:
            raise _EnoughCases

    _draw_inputs(spec.cases, take, seed, DRAWS_PER_CASE * count)
    while passed_over and len(drawn) < count:
        keep_if_new(passed_over.pop())
    if len(drawn) < fewest:
        raise UserError(f"Only {len(drawn)} of {count} cases could be drawn: {refusals[-1]}")
    drawn.sort(key=lambda cases: len(cases[0].calls[0].arguments))
    return [case for cases in drawn for case in cases]


def _draw_inputs(
    strategy: SearchStrategy[Inputs], take: Callable[[Inputs], None], seed: str, most: int
) -> None:
    """Give `take` one drawn input after another, `most` times or until it has enough."""
    settings = hypothesis.settings(
        max_examples=most,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        derandomize=False,
        database=None,
        deadline=None,
    )
    draw_all = hypothesis.seed(seed)(settings(hypothesis.given(strategy)(take)))
    with tempfile.TemporaryDirectory() as home, suppress(_EnoughCases):
        set_hypothesis_home_dir(home)  # or it leaves a .hypothesis in the current folder
        try:
            draw_all()
        finally:
            set_hypothesis_home_dir(None)


def _takes_a_function(case: Case) -> bool:
    return any(map(callable, arguments.argument_values(case.calls[0].arguments)))


def _takes_pandas(case: Case) -> bool:
    """Return whether pandas must be loaded for its arguments, before the student's time starts."""
    values = arguments.argument_values(case.calls[0].arguments)
    return any(type(value).__module__.startswith("pandas") for value in values)


def _target_curve(exercise: Function, curve: Curve, parameters: list[str]) -> Picture:
    """Return the calls that draw the curve, with the reference's value at each point."""
    x = [float(value) for value in curve.x]
    points = [{**curve.fixed, curve.over: value} for value in x]
    returned = [exercise.student(*(point[name] for name in parameters)) for point in points]
    target = [float(as_python(plain(call.expected))) for call in returned]
    return Picture(curve.over, x, [call.call.arguments for call in returned], target)
