"""The `grader` of a handout: public checks, run on the answers in the student's kernel."""

import math
import sys
from functools import cache
from pathlib import Path

from .calling import LocalRunner
from .choices import chosen_options, how_to_answer
from .claims import first_difference
from .display import Feedback, draw
from .namespace import Namespace, is_started, names_used, uses_package
from .public import FILE_NAME, Options, OwnData, PublicCases, decode_public
from .suite import Suite
from .trial import Trial
from .values import Numbers, plain
from .verdict import Verdict, conclude

_VISIBLE_DIFFERENCE = 0.01  # as a share of the target's height


class Grader:
    """Checks and exports the notebook in which it is made."""

    def __init__(self) -> None:
        self._namespace = sys._getframe(1).f_globals
        self._folder = Path.cwd()

    def check(self, name: str) -> Feedback:
        """Runs the public checks of one question."""
        return check(name, self._namespace)

    def export(self, notebook: str | None = None) -> Feedback:
        """Zips the saved notebook. Name its file only if the wrong one is picked."""
        from .export import export

        return export(public_cases(), self._namespace, self._folder, notebook)


def require(name: str, env: Namespace) -> None:
    """The same check as an assertion, for otter's test files."""
    feedback = check(name, env)
    if feedback.state not in ("passed", "form only"):
        raise AssertionError(f"\n{feedback}")


@cache
def public_cases() -> PublicCases:
    return decode_public(Path(__file__).with_name(FILE_NAME).read_bytes())


def check(name: str, namespace: Namespace) -> Feedback:
    questions = public_cases().questions
    if name not in questions:
        known = f"These have checks: {', '.join(questions)}."
        return Feedback("failed", str(name), "has no check", paragraphs=[known])
    if not is_started(name, namespace):
        advice = "Put your answer in place of the `...`, run that cell, and check again."
        return Feedback("not started", name, "not started", paragraphs=[advice])
    question = questions[name]
    if isinstance(question, Options):
        return _check_choice(name, question, namespace)
    if isinstance(question, OwnData):
        return _check_own_data(question, namespace)
    return _check_function(question, namespace)


def _runner(suite: Suite, namespace: Namespace) -> LocalRunner:
    return LocalRunner(namespace, suite.name, suite.seconds, suite.forbidden)


def verdict_on(suite: Suite, namespace: Namespace) -> Verdict:
    return conclude(Trial(suite, _runner(suite, namespace)))


def _check_choice(name: str, options: Options, namespace: Namespace) -> Feedback:
    chosen = chosen_options(plain(namespace[name]), options.letters, options.several)
    if chosen is None:
        advice = how_to_answer(name, options.letters, options.several)
        return Feedback("failed", name, "is not one of the options", paragraphs=[advice])
    return _form_only(name, f"you chose {', '.join(chosen)}")


def _check_own_data(question: OwnData, namespace: Namespace) -> Feedback:
    name, identity = question.suite.name, namespace.get(question.identity)
    if not isinstance(identity, str | int) or not str(identity).strip():
        advice = f"Set `{question.identity}` to your own id, in quotes. It picks your data."
        return Feedback("failed", name, "needs your id", paragraphs=[advice])
    if failure := verdict_on(question.suite, namespace).failure:
        return Feedback("failed", name, f"fails the check that it {failure.claim}", failure.example)
    return _form_only(name, "has the form asked for")


def _form_only(name: str, headline: str) -> Feedback:
    caveat = "Only the form is checked here. Whether it is right is judged after you hand in."
    return Feedback("form only", name, headline, paragraphs=[caveat])


def _check_function(suite: Suite, namespace: Namespace) -> Feedback:
    trial = Trial(suite, _runner(suite, namespace))
    failure = conclude(trial).failure
    if failure is None and uses_package("sklearn", suite.name, namespace):
        advice = "It works here, but scikit-learn is not available when it is graded."
        return Feedback("warning", suite.name, "uses scikit-learn", paragraphs=[advice])
    if failure is None:
        return _passed(suite)
    return Feedback(
        "failed",
        suite.name,
        f"fails the check that it {failure.claim}",
        failure.example,
        [*filter(None, [failure.advice]), *_unsound_prerequisites(suite.name, namespace)],
        b"" if trial.stopped else picture_of(suite, namespace),
    )


def _passed(suite: Suite) -> Feedback:
    public = sum(len(check.public) for check in suite.checks)
    hidden = public_cases().hidden_cases[suite.name]
    to_come = [f"This is not yet full marks: {hidden} hidden cases are tried after you hand in."]
    if unseen := [check.title for check in suite.checks if not check.public]:
        to_come.append(f"Only they check that it {'; and that it '.join(unseen)}.")
    headline = f"passes {public} public case{'s' * (public != 1)}"
    return Feedback("passed", suite.name, headline, paragraphs=[" ".join(to_come)])


def _unsound_prerequisites(name: str, namespace: Namespace) -> list[str]:
    used = names_used(name, namespace)
    notes = []
    for other, suite in public_cases().questions.items():
        if other not in used or not isinstance(suite, Suite):
            continue
        if not is_started(other, namespace):
            notes.append(f"It uses `{other}`, which is not started. Do that one first.")
        elif verdict_on(suite, namespace).failure:
            notes.append(f"It uses `{other}`, which fails its own check. Mend that one first.")
    return notes


def picture_of(suite: Suite, namespace: Namespace) -> bytes:
    """Nothing, unless there is a curve to draw and the eye could tell it from the target."""
    if suite.picture is None:
        return b""
    target = suite.picture.target
    yours = [
        output.values[0] if isinstance(output, Numbers) and output.shape == () else math.nan
        for output in _runner(suite, namespace).run(suite.picture.calls)
    ]
    visible = _VISIBLE_DIFFERENCE * (max(target) - min(target))
    drawable = [y if abs(y) < 1e100 else math.nan for y in yours]
    if len(yours) < len(target) or all(map(math.isnan, drawable)):
        return b""
    if first_difference(yours, target, [0], [visible]) is None:
        return b""
    return draw(suite.name, suite.picture, drawable)
