"""The `grader` of a handout: public checks, run on the answers in the student's kernel."""

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from .calling import LocalRunner, Namespace, is_started
from .causes.explaining import explained, for_explaining
from .comparing import first_difference
from .display import Feedback, draw
from .forecast import lacking, version_note, version_risks
from .kernel import cells_run, explain_unfinished, latest_behind, names_used, own_sources
from .kinds import Options, Variable, headline_of, identity_in
from .libraries import installed_versions
from .public import FILE_NAME, PublicCases, from_text
from .saved_verdicts import MAX_CODE, SavedVerdict, stored
from .statements import Code, split
from .suite import Suite
from .trial import Trial
from .values import Numbers, Raised, plain
from .verdict import conclude

KIT = Path(str(sys.modules[__package__].__file__)).parent  # in a clone, the code lies elsewhere
HANDOUT = KIT.parent
_VISIBLE_DIFFERENCE = 0.01  # as a share of the target's height
_RUN_ABOVE = "After a restart, choose Run > Run All Above Selected Cell, and check again."
_AFTER_A_TIME_OUT = (
    "Mend it before you run on, for the cells below call it with no time limit. If a cell never "
    "ends, choose Kernel > Interrupt Kernel."
)


class Grader:
    """Checks and exports the notebook in which it is made."""

    def __init__(self) -> None:
        self._namespace = sys._getframe(1).f_globals
        self._folder = Path.cwd()
        explain_unfinished(self._namespace, public_cases().handout_code)
        print(*version_note(public_cases().versions), end="")

    def check(self, name: object) -> Feedback:
        """Runs the public checks of one question, as in `grader.check("mean")`."""
        return check(str(getattr(name, "__name__", name)), self._namespace)

    def export(self, notebook: str | None = None) -> Feedback:
        """Zips the saved notebook. Name its file only if the wrong one is picked."""
        from .export import export

        return export(public_cases(), HANDOUT, self._folder, notebook)


def require(name: str, env: Namespace) -> None:
    """The same check as an assertion, for otter's test files."""
    feedback = check(name, env)
    if feedback.state not in ("passed", "form only"):
        raise AssertionError(f"\n{feedback}")


@cache
def public_cases() -> PublicCases:
    return from_text((KIT / FILE_NAME).read_bytes(), PublicCases)


def check(name: str, namespace: Namespace) -> Feedback:
    questions = public_cases().questions
    if name not in questions:
        known = f"Give the question's name, in quotes. These have checks: {', '.join(questions)}."
        return Feedback("failed", name[:60], "has no check", paragraphs=[known])
    if name not in namespace:
        advice = f"Its cell has not been run, or ended in an error. {_RUN_ABOVE}"
        return Feedback("not started", name, "is not defined yet", paragraphs=[advice])
    if not is_started(name, namespace):
        advice = "Put your answer in place of the `...`, run that cell, and check again."
        return Feedback("not started", name, "not started", paragraphs=[advice])
    question, outdated = questions[name], list[str]()
    if isinstance(question, Suite):
        runner = _runner(question, namespace)
        feedback, outdated = _check_function(question, runner, namespace), runner.caller.outdated
    else:
        feedback = _check_form(name, question, namespace)
    return _with_forecast_and_verdict(feedback, namespace, outdated)


def _with_forecast_and_verdict(
    feedback: Feedback, namespace: Namespace, outdated: list[str]
) -> Feedback:
    name, passed = feedback.subject, feedback.state != "failed"
    behind, libraries = latest_behind([name], cells_run(namespace)), public_cases().libraries
    if passed and (modules := " and ".join(lacking(behind.values(), libraries.modules))):
        advice = f"It works here, but the grader refuses {modules}. Write it without."
        feedback, passed = Feedback("warning", name, f"uses {modules}", paragraphs=[advice]), False
    elif passed and (risks := version_risks(public_cases().versions, behind.values(), outdated)):
        feedback = Feedback("warning", name, "works here, but may not when graded", (), risks)
    code, room = {}, MAX_CODE
    for used, statement in behind.items():
        if (room := room - len(statement.code.source)) > 0:
            code[used] = statement.code.source
    question = public_cases().questions[name]
    chosen = question.chosen(plain(namespace[name])) if isinstance(question, Options) else []
    verdict = SavedVerdict(name, passed, code, installed_versions(libraries.names), chosen)
    return replace(feedback, saved_verdict=stored(verdict))


def _runner(suite: Suite, namespace: Namespace) -> LocalRunner:
    return LocalRunner(namespace, suite.name, suite.seconds, suite.forbidden)


def _check_form(name: str, kind: Options | Variable, namespace: Namespace) -> Feedback:
    answer, student_id = plain(namespace[name]), identity_in(plain(namespace.get(kind.identity)))
    failure = kind.form_failure(name, answer, student_id, HANDOUT)
    if failure is None:
        caveat = "Only the form is checked here. Whether it is right is judged after you hand in."
        return Feedback("form only", name, kind.acknowledge(answer, student_id), (), [caveat])
    used = set(latest_behind([name], cells_run(namespace)))
    notes = [*filter(None, [failure.advice]), *_unsound(used, namespace)]
    return Feedback("failed", name, headline_of(failure, kind, student_id), failure.example, notes)


def _check_function(suite: Suite, runner: LocalRunner, namespace: Namespace) -> Feedback:
    trial = Trial(suite, runner)
    if (failure := conclude(trial).failure) is None:
        return _passed(suite)
    blockers = [*_cells_not_run(trial), *_unsound(names_used(suite.name, namespace), namespace)]
    if not blockers:  # or the fault may not be in this function at all
        sources = own_sources(suite.name, namespace, public_cases().questions)
        sources = [source for source in sources if source not in public_cases().handout_code]
        failure = explained(failure, trial, sources, _runner(for_explaining(trial), namespace))
    notes = [*filter(None, [failure.advice]), *blockers]
    return Feedback(
        "failed",
        suite.name,
        headline_of(failure, suite, ""),
        failure.example,
        [*notes, _AFTER_A_TIME_OUT] if trial.time_outs else notes,
        b"" if trial.stopped else picture_of(suite, namespace),
        others=failure.others,
    )


def _cells_not_run(trial: Trial) -> Iterator[str]:
    outputs = (output for attempts in trial.attempts for a in attempts for output in a.outputs)
    errors = " ".join(output.error for output in outputs if isinstance(output, Raised))
    for name in sorted(set(re.findall(r"NameError: name '(\w+)'", errors))):
        given = (s for source in public_cases().handout_code for s in split(Code("", source)))
        if any(name in s.binds and (s.imports or s.is_definition) for s in given):
            yield f"A cell of the lesson defines `{name}`, but it has not been run. {_RUN_ABOVE}"


def _passed(suite: Suite) -> Feedback:
    public = sum(len(check.public) for check in suite.checks)
    hidden = public_cases().hidden_cases[suite.name]
    to_come = [f"This is not yet full marks: {hidden} hidden cases are tried after you hand in."]
    to_come = to_come if hidden else ["There are no hidden cases."]
    if unseen := [check.title for check in suite.checks if not check.public]:
        to_come.append(f"Only they check that it {'; and that it '.join(unseen)}.")
    headline = f"passes {public} public case{'s' * (public != 1)}"
    return Feedback("passed", suite.name, headline, paragraphs=[" ".join(to_come)])


def _unsound(used: set[str], namespace: Namespace) -> list[str]:
    notes = []
    for other, suite in public_cases().questions.items():
        if other not in used or not isinstance(suite, Suite):
            continue
        if not is_started(other, namespace):
            notes.append(f"It uses `{other}`, which is not started. Do that one first.")
        elif not all(Trial(suite, _runner(suite, namespace)).passed):
            notes.append(f"It uses `{other}`, which fails its own check. Mend that one first.")
    return notes


def picture_of(suite: Suite, namespace: Namespace) -> bytes:
    """A PNG of the answer's curve beside the target. Empty if there is no visible difference."""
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
