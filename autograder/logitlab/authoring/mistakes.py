"""Record how each known mistake behaves on a suite, so that it can be recognised later."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from logitlab.authoring.checks import MistakeSpec
from logitlab.authoring.loading import errors_located_in
from logitlab.kit.calling.caller import LocalRunner
from logitlab.kit.plain_data.values import Raised
from logitlab.kit.suites.suite import Mistake, Suite, Trace
from logitlab.kit.suites.trial import Trial, observe
from logitlab.support.errors import UserError


def with_mistakes(
    suite: Suite, specs: Sequence[MistakeSpec], define: Callable[[MistakeSpec], dict[str, Any]]
) -> Suite:
    """Return the suite with what each mistake gives on its public cases, and on all cases.

    `define` returns a namespace in which the mistake stands under the question's name.
    """
    mistakes = []
    for spec in specs:
        with errors_located_in(spec.function):
            runner = LocalRunner(define(spec), suite.name, suite.seconds, suite.forbidden)
            trial = Trial(suite, runner)
            public = _trace(trial, spec)
            trial.run_hidden()
            trial.run_remaining_cases()
            mistakes.append(Mistake(spec.id, spec.hint, spec.raises, public, _trace(trial, spec)))
    return replace(suite, mistakes=mistakes)


def _trace(trial: Trial, spec: MistakeSpec) -> Trace | None:
    """Return the mistake's outputs on the checks that it has failed so far, or None if none."""
    if (failed := trial.first_failed) is None:
        return None
    observed = [observe(attempt) for attempt in trial.attempts[failed]]
    errors = [value.error for value in observed if isinstance(value, Raised)]
    if errors and not spec.raises:
        raise UserError(
            f"The mistake {spec.id} of {trial.suite.name} raises {errors[0]!r}. If it should, give "
            "`raises=` a pattern for that message, so that other errors are not taken for it."
        )
    also_failed = [check for check, passed in enumerate(trial.passed) if not passed][1:]
    later = [[observe(attempt) for attempt in trial.attempts[check]] for check in also_failed]
    return Trace(failed, observed, also_failed, later)
