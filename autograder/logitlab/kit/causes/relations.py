"""Say how an answer's values stand to the right ones, where that is the same on every case."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ..plain_data.arguments import is_special, values_in
from ..plain_data.values import Numbers
from ..suites.comparing import evaluate, misfit
from ..suites.suite import Known, Measured, Output, Part
from ..suites.trial import Attempt, Trial
from .reasons import Reason, Scope

MIN_CASES = 3  # with different right values, or a pattern could be chance
MANY_CASES = 20  # before a bound that they all keep is taken for a rule
PLACES = {"first": 0, "last": -1, "second": 1, "third": 2}

Pattern = tuple[str, str, str]  # an id, a formula for yours, and the words for that


class _Pair(NamedTuple):
    yours: Any
    right: Any
    slack: Any  # the case's tolerance
    arguments: dict[str, Any]
    at: int | None = None  # the one entry of the result that the case looks at


_FUNCTIONS: list[Pattern] = [
    ("sign", "-right", "the expected value with the opposite sign"),
    ("complement", "1 - right", "1 minus the expected value"),
    ("reciprocal", "1 / right", "1 divided by the expected value"),
    ("power", "right**2", "the square of the expected value"),
    ("power", "np.sqrt(right)", "the square root of the expected value"),
    ("exponential", "np.exp(right)", "e to the power of the expected value"),
    ("logarithm", "np.log(right)", "the logarithm of the expected value"),
    ("sign", "abs(right)", "the expected value without its sign"),
    ("rounded", "np.trunc(right)", "the expected value with its decimals cut off"),
    ("rounded", "np.floor(right)", "the expected value rounded down"),
    ("order", "right[::-1]", "the expected value in reverse order"),
    ("order", "np.sort(right)", "the expected value, sorted"),
]
_WITH_A_SIZE: list[Pattern] = [
    ("factor", "* {n}", "times {n}"),
    ("factor", "/ {n}", "divided by {n}"),
    ("factor", "* -{n}", "times minus {n}"),
    ("factor", "/ -{n}", "divided by minus {n}"),
    ("factor", "* {n} / ({n} - 1)", "times {n} / ({n} - 1)"),
    ("factor", "* ({n} - 1) / {n}", "times ({n} - 1) / {n}"),
    ("factor", "* np.sqrt({n})", "times the square root of {n}"),
    ("factor", "/ np.sqrt({n})", "divided by the square root of {n}"),
    ("offset", "+ {n}", "plus {n}"),
    ("offset", "- {n}", "minus {n}"),
    ("offset", "+ np.log({n})", "plus the logarithm of {n}"),
    ("offset", "- np.log({n})", "minus the logarithm of {n}"),
]
_RANGES = [(0, 1, "between 0 and 1"), (0, np.inf, "0 or more"), (-np.inf, 0, "0 or less")]
_OPENINGS = {"every case": "On every case", "this check": "On every case of this check"}


def relation_in(trial: Trial, failed: int) -> Reason | None:
    """A pattern in the values of that check. Its words say whether the other checks bear it out."""
    parameters = trial.suite.parameters
    with np.errstate(all="ignore"):
        own = [_pair(attempt, parameters) for attempt in trial.attempts[failed]]
        pairs = [pair for pair in own if pair and np.isfinite(pair[:2]).all()]
        if len(pairs) < len(own):
            return None
        every = [_pair(a, parameters) for a in trial.every_attempt if _has_right_value(a)]
        found = _relations(pairs, every), _of_symmetry(trial.attempts[failed]), _of_digits(pairs)
        return next(chain(*found, _of_range(pairs)), None)


def is_in_proportion(attempts: Sequence[Attempt], parameters: Sequence[str]) -> bool:
    """Whether one pattern, such as a factor, is all that is wrong with these values."""
    with np.errstate(all="ignore"):
        pairs = [pair for attempt in attempts if (pair := _pair(attempt, parameters))]
        is_usable = len(pairs) == len(attempts) and all(np.isfinite(p[:2]).all() for p in pairs)
        return is_usable and _are_varied(pairs) and any(_patterns(pairs))


def _relations(pairs: list[_Pair], every: list[_Pair | None]) -> Iterator[Reason]:
    """`every` has None for each case on which the answer gave no numbers to compare."""
    usable = [pair for pair in every if pair]
    is_whole = all(pair.at is None for pair in pairs)
    if _are_varied(pairs):
        for id_, formula, words in _patterns(pairs):
            scope: Scope = "this check"
            if is_whole and len(usable) == len(every) and _is_always(usable, formula):
                scope = "every case"
            yield Reason(id_, f"{_OPENINGS[scope]}, yours is {words}.", scope, formula=formula)
        if is_whole:
            yield from _of_parts(pairs, usable, len(usable) == len(every))


def _has_right_value(attempt: Attempt) -> bool:
    case = attempt.case
    is_direct = isinstance(case.right, Known) and not isinstance(case.left, Measured)
    is_one_call = len(case.calls) == 1 and not is_special(case.calls[0].arguments)
    return is_direct and is_one_call and case.relation == "equal to"


def _pair(attempt: Attempt, parameters: Sequence[str]) -> _Pair | None:
    case, outputs, _ = attempt
    if not _has_right_value(attempt) or misfit(case, outputs) is not None:
        return None
    match evaluate(case.left, outputs), evaluate(case.right, outputs):
        case Numbers(_, mine), Numbers(_, theirs, style) if style != "bool" and theirs:
            yours, right = np.array(mine), np.array(theirs)
            slack = np.resize(case.atol, len(right)) + np.resize(case.rtol, len(right)) * abs(right)
            call = case.calls[0].arguments
            arguments = dict(zip(parameters, values_in(call) if call else (), strict=False))
            at = None if isinstance(case.left, Output) else getattr(case.left, "key", 0)
            return _Pair(yours, right, slack, arguments, at)
    return None


def _are_varied(pairs: list[_Pair]) -> bool:
    return len({pair.right.tobytes() for pair in pairs}) >= MIN_CASES


def _predicted(formula: str, pair: _Pair) -> Any:
    """The formulas are this module's own, with the reference's names for the arguments."""
    try:
        return np.ravel(eval(formula, {**pair.arguments, "np": np, "right": pair.right}))
    except (ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError):
        return np.array([np.nan])


def _is_always(pairs: list[_Pair], formula: str) -> bool:
    """Whether the formula gives the student's values, so closely that it cannot be chance."""
    for pair in pairs:
        predicted, error = _predicted(formula, pair), abs(pair.yours - pair.right)
        if predicted.shape != pair.yours.shape or predicted.dtype.kind not in "fiub":
            return False
        allowed = np.fmax(1e-4 * np.fmin(error, abs(pair.yours)), 1e-12 * abs(pair.yours))
        # The check's own tolerance would hide a pattern in values that are small beside it.
        allowed = np.fmax(allowed, np.fmin(pair.slack, np.fmax(error / 100, 1e-9)))
        is_close = (abs(pair.yours - predicted) <= allowed) & np.isfinite(pair.yours)
        if not (is_close | (pair.yours == predicted)).all():
            return False
    return True


def _patterns(pairs: list[_Pair]) -> Iterator[Pattern]:
    return (pattern for pattern in _candidates(pairs) if _is_always(pairs, pattern[1]))


def _candidates(pairs: list[_Pair]) -> Iterator[Pattern]:
    """The simplest first. A constant in one is read off the case with the largest right value."""
    for name, value in pairs[0].arguments.items():
        if isinstance(value, np.ndarray | float | int):
            yield "unchanged", name, f"just `{name}` as it came in"
    yield from _FUNCTIONS
    for decimals in range(7):
        words = f"the expected value rounded to {decimals} decimals"
        yield "rounded", f"right.round({decimals})", words
    sizes = sizes_of(pairs[0].arguments)
    varied = [n for n in sizes if len({sizes_of(p.arguments).get(n) for p in pairs}) > 1]
    for n in varied:
        for id_, formula, words in _WITH_A_SIZE:
            yield id_, f"right {formula.format(n=n)}", f"the expected value {words.format(n=n)}"
    pair = max(pairs, key=lambda pair: abs(pair.right).max())
    at = np.argmax(abs(pair.right))
    yours, right = pair.yours[at], pair.right[at]
    yield from _scaled(yours / right, "", "")
    yield from _shifted(yours - right, "", "")
    for n in varied if len(pairs) > MIN_CASES else ():
        size = np.float64(sizes_of(pair.arguments).get(n, np.nan))
        yield from _shifted((yours - right) / size, f" * {n}", f" times {n}")
        yield from _scaled(yours / right / size, f" * {n}", f", times {n}")
        yield from _scaled(yours / right * size, f" / {n}", f", divided by {n}")


def _scaled(factor: float, formula: str, words: str) -> Iterator[Pattern]:
    if np.isfinite(factor) and factor and abs(factor - 1) > 1e-3:
        yield (
            "factor",
            f"right * {factor}{formula}",
            f"the expected value times {factor:.4g}{words}",
        )


def _shifted(offset: float, formula: str, words: str) -> Iterator[Pattern]:
    if np.isfinite(offset) and abs(offset) > 1e-3:
        words = f"{'plus' if offset > 0 else 'minus'} {abs(offset):.4g}{words}"
        yield "offset", f"right + {offset}{formula}", f"the expected value {words}"


def sizes_of(arguments: dict[str, Any]) -> dict[str, float]:
    """The numbers among the arguments and the sizes of the others, each under its Python."""
    sizes: dict[str, float] = {}
    for name, value in arguments.items():
        if isinstance(value, int | float):
            sizes[name] = value
        elif isinstance(value, list | tuple) or getattr(value, "shape", None):
            sizes[f"len({name})"] = len(value)
        if isinstance(value, np.ndarray) and value.ndim == 2:
            sizes[f"{name}.shape[1]"] = value.shape[1]
    return sizes


def _wrong(pair: _Pair) -> Any:
    return ~((abs(pair.yours - pair.right) <= pair.slack) | (pair.yours == pair.right))


def _of_parts(pairs: list[_Pair], every: list[_Pair], is_complete: bool) -> Iterator[Reason]:
    """One entry is the only wrong one, or the only right one.

    That clears a part of the code, so it is said only if no case of any check speaks against it.
    """
    longer = [pair for pair in pairs if len(pair.right) > 1]
    if len(longer) < MIN_CASES:
        return
    for place, at in PLACES.items():
        if any(len(pair.right) <= at for pair in longer):
            continue
        there, elsewhere = (_is_ever_wrong(every, at, is_there) for is_there in (True, False))
        opening = (
            "On every case" if is_complete else "Wherever it gives numbers of the right shape,"
        )
        if there and not elsewhere:
            part = [_Pair(p.yours[[at]], p.right[[at]], p.slack[[at]], p.arguments) for p in longer]
            words = f"{opening} only the {place} entry can be wrong. The rest is right."
            reason = Reason("one_part", words, "every case", subject=f"only {place}")
            for _, formula, how in _patterns(part) if _are_varied(part) else ():
                words += f" In this check it is {how}."
                reason = replace(reason, words=words, formula=formula)
                break
            yield reason
        is_telling = sum(np.delete(_wrong(pair), at).all() for pair in longer) >= MIN_CASES
        if is_telling and not there:
            words = f"{opening} the {place} entry is right. The fault is in the rest."
            yield Reason("one_part", words, "every case", subject=f"not {place}")


def _is_ever_wrong(pairs: list[_Pair], at: int, is_there: bool) -> bool:
    """Whether any case finds that entry wrong, or with `is_there` false any other entry."""
    for pair in pairs:
        if pair.at is not None:  # of a result whose length is not known here
            counts = np.array([(pair.at == at) == is_there or (at < 0 and pair.at != 0)])
        else:
            size = len(pair.right)
            counts = (np.arange(size) == (size + at if at < 0 else at)) == is_there
        if (_wrong(pair) & counts).any():
            return True
    return False


def _of_symmetry(attempts: Sequence[Attempt]) -> Iterator[Reason]:
    """Of three numbers, such as an estimate and its interval, one is midway between the others."""
    triples: dict[bytes, tuple[list[float], dict[object, float]]] = {}  # yours, and right entries
    for case, outputs, _ in attempts:
        yours, right = outputs[0], evaluate(case.right, outputs)
        if not (isinstance(yours, Numbers) and isinstance(right, Numbers) and yours.shape == (3,)):
            return
        places = [case.left.key] if isinstance(case.left, Part) else range(3)
        known = triples.setdefault(case.calls[0].arguments, (yours.values, {}))[1]
        known.update(zip(places, right.values, strict=False))
    ends = [
        (known.get(0, yours[0]), known.get(1), known.get(2)) for yours, known in triples.values()
    ]
    lopsided = [three for three in ends if None not in three and not _is_midway(three, 1e-3)]
    if len(lopsided) >= MIN_CASES and all(_is_midway(yours, 1e-9) for yours, _ in triples.values()):
        words = (
            "On every case of this check, your first number lies exactly midway between your other "
            "two. The expected numbers need not be so evenly spaced."
        )
        yield Reason("midway", words, "this check", "On which scale should they be?")


def _is_midway(three: Any, rtol: float) -> bool:
    return three[1] != three[2] and bool(np.isclose(2 * three[0], three[1] + three[2], rtol, 0))


def _of_range(pairs: list[_Pair]) -> Iterator[Reason]:
    """The right values keep within natural bounds on many cases, and yours often do not."""
    for low, high, words in _RANGES:
        are_inside = all(((low <= pair.right) & (pair.right <= high)).all() for pair in pairs)
        outside = sum(((p.yours < low - 1e-6) | (p.yours > high + 1e-6)).any() for p in pairs)
        if are_inside and len(pairs) >= MANY_CASES and 4 * outside >= len(pairs):
            words = f"In this check the expected value is always {words}, but yours often is not."
            yield Reason("range", words, "this check", subject=f"{low} {high}")


def _of_digits(pairs: list[_Pair]) -> Iterator[Reason]:
    errors = np.array([abs(pair.yours - pair.right).max() for pair in pairs])
    sizes = np.array([abs(pair.right).max() for pair in pairs])
    if 0 < (errors / np.maximum(sizes, min(np.median(sizes), 1))).max() < 1e-2:
        words = "In this check yours is never far off, but more accuracy is asked for."
        question = "Do you round, clip, add a small number for safety, or stop a search too soon?"
        yield Reason("near_miss", words, "this check", question, subject=f"{errors.max():.2g}")
