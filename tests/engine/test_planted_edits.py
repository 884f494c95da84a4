"""Plant one or two edits in a right answer, and test each statement of its message afresh.

The statements are judged by calling the answer here, on every case in their scope. For a long run,
set LOGITLAB_PLANTED to the number of answers for each question.
"""

import ast
import os
import random
import traceback
import warnings
from functools import cache
from itertools import takewhile

import numpy as np
import pytest

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.authoring.loading import load_exercise
from logitlab.authoring.sources import standalone_source
from logitlab.kit.calling.caller import LocalRunner, Variation
from logitlab.kit.causes.edits import edits_of
from logitlab.kit.causes.explaining import explain_failure, suite_for_explaining
from logitlab.kit.plain_data.arguments import SpecialCall, decode, is_special
from logitlab.kit.plain_data.printing import requested_view
from logitlab.kit.plain_data.values import Raised, as_python, plain
from logitlab.kit.suites.comparing import agree, claim_holds, evaluate, first_wrong_form
from logitlab.kit.suites.suite import Known, Measured, Output, Part
from logitlab.kit.suites.trial import Trial
from logitlab.kit.suites.verdict import find_failure

LONG = int(os.environ.get("LOGITLAB_PLANTED", 0))
QUICK = {
    "hw1": ["logit"],
    "hw4": ["bic"],
    "hw5": ["bias_variance"],
    "hw8": ["cv_predictions", "ridge_gradient"],
}
EVERY = {
    folder.name: [q.name for q in default_bank(folder.name).questions if q.judged_by.function_suite]
    for folder in (sorted(paths.SOLUTIONS.glob("hw*")) if LONG else [])
}
QUESTIONS = [(hw, name) for hw, names in (EVERY or QUICK).items() for name in names]
PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}


class Answer:
    """A function among the model answers that it needs, called without the engine's runner."""

    def __init__(self, question, source):
        self.question, self.source, self.suite = question, source, question.judged_by
        self.namespace = {}
        exec("\n".join(code.source for code in question.model_code), self.namespace)
        exec(source, self.namespace)
        self.result = cache(self.call)

    def call(self, arguments, **replaced):
        """Return the result or the error, or for a watched call the arguments that it changed."""
        call = decode(arguments)
        call = call if is_special(arguments) else SpecialCall(call)
        named = dict(zip(self.suite.parameters, call.arguments, strict=True)) | replaced
        try:
            result = self.namespace[self.suite.name](*named.values())
        except Exception as error:
            return error
        fresh = decode(arguments)
        changed = [
            n for n, at in call.watched.items() if repr(named[n]) != repr(fresh.argument(at))
        ]
        return changed if call.watched else requested_view(call, result)

    def outputs(self, case):
        results = (self.result(call.arguments) for call in case.calls)
        return [Raised("") if isinstance(r, Exception) else plain(r) for r in results]

    def passes(self, case):
        return claim_holds(case, self.outputs(case))

    def arguments(self, case):
        call = decode(case.calls[0].arguments)
        return dict(zip(self.suite.parameters, getattr(call, "arguments", call), strict=True))

    def compared(self, cases):
        """Yield each case that has a right value, the answer's value or None, and the right."""
        for case in cases:
            is_direct = isinstance(case.right, Known) and not isinstance(case.left, Measured)
            is_one = len(case.calls) == 1 and not is_special(case.calls[0].arguments)
            if is_direct and is_one and case.relation == "equal to":
                outputs = self.outputs(case)
                fits = first_wrong_form(case, outputs) is None
                yours = as_python(evaluate(case.left, outputs)) if fits else None
                yield case, yours, as_python(case.right.value)


def wrong_entries(case, yours, right):
    return np.ravel(~np.isclose(np.ravel(yours), np.ravel(right), case.rtol, case.atol))


def check_a_formula(answer, reason, cases):
    for case, yours, right in answer.compared(cases):
        names = {**answer.arguments(case), "right": np.ravel(right), "np": np}
        np.testing.assert_allclose(
            np.ravel(yours), np.ravel(eval(reason.formula, names)), 1e-2, 1e-8
        )


def check_a_condition(answer, reason, cases):
    for case in (case for case in cases if len(case.calls) == 1):
        assert eval(reason.formula, answer.arguments(case)) == answer.passes(case)


def check_a_mended_version(answer, reason, cases):
    assert reason.mended
    assert reason.line in answer.source
    for source in reason.mended:
        assert all(map(Answer(answer.question, source).passes, cases))


def check_a_known_mistake(answer, reason, cases):
    exercise = load_exercise(answer.folder, answer.suite.name)
    [function] = [spec.function for spec in exercise.mistakes if spec.id == reason.subject]
    known = Answer(answer.question, standalone_source(function, answer.suite.name))
    for case in cases:
        yours, theirs = answer.outputs(case), known.outputs(case)
        if (answer.passes(case) and known.passes(case)) or Raised("") in theirs:
            assert answer.passes(case) == known.passes(case)
        elif first_wrong_form(case, theirs) is None:
            rtol, atol = [2 * t + 1e-9 for t in case.rtol], [2 * t for t in case.atol]
            assert agree(evaluate(case.left, yours), evaluate(case.left, theirs), rtol, atol)
        else:
            assert first_wrong_form(case, yours) is not None


def check_one_part(answer, reason, cases):
    kind, place = reason.subject.split()
    for case, yours, right in answer.compared(cases):
        if yours is None:
            assert not reason.words.startswith("On every case")
            continue
        wrong = wrong_entries(case, yours, right)
        size = (
            len(answer.result(case.calls[0].arguments)) if type(case.left) is Part else len(wrong)
        )
        at = {case.left.key} if type(case.left) is Part and wrong.any() else set(wrong.nonzero()[0])
        named = PLACES[place] % size if place == "last" else PLACES[place]
        assert at <= {named} if kind == "only" else named not in at


def check_the_failures(answer, reason, cases):
    for case in (case for case in cases if not answer.passes(case)):
        yours, right = answer.result(case.calls[0].arguments), as_python(case.right.value)
        yours = as_python(plain(yours))
        tests = {
            "array for a number": lambda y, r: np.ndim(y) and not np.ndim(r),
            "number for an array": lambda y, r: np.ndim(r) and not np.ndim(y),
            "square": lambda y, r: np.shape(y) == (len(r), len(r)),
            "one more": lambda y, r: len(y) == len(r) + 1,
            "one fewer": lambda y, r: len(y) == len(r) - 1,
            "other rows": lambda y, r: len(y) != len(r),
            "same entries": lambda y, r: np.allclose(np.sort(y, None), np.sort(r, None), 1e-5),
            "fewer names": lambda y, r: set(y) < set(r),
            "more names": lambda y, r: set(y) > set(r),
        }
        assert tests[reason.subject](yours, right)


def check_a_near_miss(answer, reason, cases):
    worst = max(np.max(np.abs(yours - right)) for _, yours, right in answer.compared(cases))
    assert f"{worst:.2g}" == reason.subject


def check_midway(answer, reason, cases):
    results = [answer.result(case.calls[0].arguments) for case in cases]
    assert all(np.isclose(first, (low + high) / 2) for first, low, high in results)


def check_a_range(answer, reason, cases):
    low, high = map(float, reason.subject.split())
    _, yours, right = zip(*answer.compared(cases), strict=True)
    assert all(low <= np.min(value) and np.max(value) <= high for value in right)
    assert np.mean([np.min(value) < low or np.max(value) > high for value in yours]) >= 0.25


def check_an_unread_argument(answer, reason, cases):
    for call in (
        case.calls[0].arguments for case in cases if not is_special(case.calls[0].arguments)
    ):
        without = answer.call(call, **{reason.subject: None})
        assert repr(without) == repr(answer.call(call)) or "rng" in answer.suite.parameters


def check_a_constant(answer, reason, cases):
    hidden = [case for check in answer.suite.checks for case in check.hidden]
    public = {c for check in answer.suite.checks for case in check.public for c in case.calls}
    fitting = [
        c
        for c in hidden
        if first_wrong_form(c, answer.outputs(c)) is None and c.calls[0] not in public
    ]
    outputs = [answer.outputs(c)[0] for c in fitting if not is_special(c.calls[0].arguments)]
    entries = [set(map(repr, getattr(output, "values", []))) for output in outputs]
    assert len(set(map(repr, outputs))) == 1 or len(set().union(*entries)) == 1


def check_a_form(answer, reason, cases):
    for case, _, right in answer.compared(cases):
        if type(case.left) is Output and isinstance(right, float | np.ndarray):
            result = as_python(answer.outputs(case)[0])
            parts = result if isinstance(result, tuple) else [result]
            yours = np.concatenate([np.ravel(part) for part in parts]).astype(float)
            assert all(np.isclose(yours, x, 1e-2, 1e-2).any() for x in np.ravel(right))


def check_a_raising_line(answer, reason, cases):
    answer = Answer(answer.question, answer.source)  # once warm, Python 3.11 may be a line off
    with np.errstate(all="raise" if reason.id == "not_finite" else "ignore", under="ignore"):
        errors = (answer.call(call.arguments) for call in cases[0].calls)
        error = next(error for error in errors if isinstance(error, Exception))
    frames = traceback.extract_tb(error.__traceback__)
    numbers = {frame.lineno for frame in frames if frame.filename == "<string>"}
    lines = enumerate(answer.source.split("\n"), 1)
    assert not reason.line or any(n in numbers for n, line in lines if line.strip() == reason.line)


def check_the_calls(answer, reason, cases):
    def calls_of(one):
        name, seen = reason.subject, []
        given = one.arguments(cases[0])
        real = given.get(name) or one.namespace[name]
        one.namespace[name] = spy = lambda *values: seen.append(repr(values)) or real(*values)
        one.call(cases[0].calls[0].arguments, **({name: spy} if name in given else {}))
        one.namespace[name] = real
        return seen

    cases = [case for case in cases if case.uses]
    yours, model = calls_of(answer), calls_of(Answer(answer.question, ""))
    assert yours
    assert reason.id == "same_calls" or set(yours) != set(model)


def check_a_shape(answer, reason, cases):
    assert reason.line in answer.source
    shapes = [np.shape(answer.result(c.arguments)) for c in cases[0].calls if reason.subject]
    assert not reason.subject or reason.subject in map(str, shapes)


def check_none(answer, reason, cases):
    assert any(answer.result(call.arguments) is None for call in cases[0].calls)


def check_a_change(answer, reason, cases):
    assert reason.subject in answer.result(cases[0].calls[0].arguments)


# The test of each kind of reason, under the ids that it serves.
CHECKS = {
    "mistake symptom likeness": check_a_known_mistake,
    "line assumes": check_a_mended_version,
    "condition": check_a_condition,
    "one_part": check_one_part,
    "shape length order too_few too_many": check_the_failures,
    "near_miss": check_a_near_miss,
    "midway": check_midway,
    "range": check_a_range,
    "argument": check_an_unread_argument,
    "constant": check_a_constant,
    "form": check_a_form,
    "crash not_finite": check_a_raising_line,
    "calls same_calls": check_the_calls,
    "spread origin": check_a_shape,
    "no_return": check_none,
    "changed": check_a_change,
}


def check_a_message(answer, failure, has_hidden):
    """Test each reason on its scope, and that the advice says nothing else about the answer."""
    cases = {c.title: c.public + (c.hidden if has_hidden else []) for c in answer.suite.checks}
    scopes = {
        "every case": [case for own in cases.values() for case in own],
        "this check": cases[failure.claim],
        "one case": [case for case in cases[failure.claim] if not answer.passes(case)],
    }
    rest = failure.advice
    for reason in failure.reasons:
        assert reason.scope != "this check" or "this check" in reason.words
        is_relation = reason.formula and reason.id not in ("condition", "one_part")
        [check] = [check_a_formula] if is_relation else checks_for(reason.id)
        check(answer, reason, scopes[reason.scope])
        rest = rest.replace(reason.in_full, "").replace(reason.question, "")
    [advice] = [check.advice for check in answer.suite.checks if check.title == failure.claim]
    if rest.strip() == advice != "":
        assert (
            first_wrong_form(scopes["one case"][0], answer.outputs(scopes["one case"][0])) is None
        )
    elif failure.reasons:
        assert not rest.strip()


def checks_for(id_):
    return [check for ids, check in CHECKS.items() if id_ in ids.split()]


def planted(question, rng):
    """Yield answers that do not hang, each made by one or two edits of the model answer."""
    [model] = [
        c.source for c in question.model_code if c.source.startswith(f"def {question.name}(")
    ]
    model = ast.unparse(ast.parse(model))
    suite = question.judged_by
    for _ in range(200):
        source = model
        for _ in range(rng.choice([1, 2])):
            line, rank = rng.randint(3, source.count("\n") + 1), rng.choice([0, 0, 1])
            edits = takewhile(lambda edit, rank=rank: edit.rank <= rank, edits_of(source, {line}))
            source = rng.choice([edit.source for edit in edits] or [source])
        try:
            answer = Answer(question, source)
        except SyntaxError:  # such as a `break` outside its loop
            continue
        runner = LocalRunner(answer.namespace, suite.name, suite.seconds, [])
        runner.variation = Variation(max_steps=1_000_000)
        outputs = runner.run([suite.cases[0].calls[0].arguments])
        is_crash = isinstance(outputs[0], Raised)
        # Most edits end in an error, which is the least interesting kind.
        if not is_crash or (outputs[0].kind != "TooManySteps" and rng.random() < 0.15):
            yield answer


@pytest.mark.parametrize(("assignment", "name"), QUESTIONS)
def test_each_statement_holds_on_all_the_cases_that_it_speaks_of(assignment, name, monkeypatch):
    bank, statements = default_bank(assignment), 0
    question, rng = bank.question(name), random.Random(name)
    monkeypatch.setattr(Answer, "folder", bank.folder, raising=False)
    for budget in ("HIDDEN_STEPS", "PUBLIC_STEPS"):  # so some lines go unfound, and no more
        monkeypatch.setattr(f"logitlab.kit.causes.explaining.{budget}", 60_000)
    with warnings.catch_warnings(action="ignore"):
        for number, answer in zip(range(LONG or 4), planted(question, rng), strict=False):
            suite, has_hidden = answer.suite, number % 4 != 3
            lines = answer.source.splitlines(keepends=True)
            monkeypatch.setattr(
                "linecache.getline", lambda _, n, lines=lines: "".join(lines[n - 1 : n])
            )
            trial = Trial(suite, LocalRunner(answer.namespace, name, suite.seconds, []))
            if has_hidden:
                trial.run_hidden()
            if (failure := find_failure(trial)) is None or trial.stopped:
                continue
            bench = LocalRunner(answer.namespace, name, suite_for_explaining(trial).seconds, [])
            failure = explain_failure(failure, trial, [answer.source], bench)
            for told in (failure, *failure.others):
                print(answer.source, told.advice, sep="\n")  # shown if it fails
                check_a_message(answer, told, has_hidden)
                statements += len(told.reasons)
    assert statements
