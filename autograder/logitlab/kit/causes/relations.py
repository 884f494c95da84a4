"""Find a simple relation, such as a factor, between an answer's values and the right ones."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..plain_data.arguments import argument_values
from ..plain_data.values import Numbers
from ..suites.comparing import evaluate, first_wrong_form
from ..suites.suite import Measured, Output, Part
from ..suites.trial import Attempt, Trial
from .expected import expects_a_known_value
from .reasons import Reason, ReasonId, Scope

MIN_CASES = 3  # with different right values, or a pattern could be chance
MANY_CASES = 20  # before a bound that they all keep is taken for a rule
PLACES = {"first": 0, "last": -1, "second": 1, "third": 2}

# An id, a formula that gives the student's value from `right` and the arguments, and its words.
Pattern = tuple[ReasonId, str, str]


class _Pair(NamedTuple):
    """The student's numbers and the right ones on one case, as flat arrays."""

    yours: Any
    right: Any
    tolerance: Any  # the case's, for each entry
    arguments: dict[str, Any]  # by the reference's names for them
    at: int | None = None  # the one entry of the result that the case looks at, if not all

    @property
    def is_finite(self) -> bool:
        """Whether neither side holds an inf or a nan."""
        return bool(np.isfinite([self.yours, self.right]).all())

    @property
    def wrong_entries(self) -> Any:
        """A mask of the entries that are not within the tolerance."""
        return ~((abs(self.yours - self.right) <= self.tolerance) | (self.yours == self.right))

    def entry(self, at: int) -> "_Pair":
        """Return the pair cut down to that one entry."""
        return _Pair(self.yours[[at]], self.right[[at]], self.tolerance[[at]], self.arguments)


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
_WITH_A_SIZE: list[Pattern] = [  # each follows the right value, and {n} is a key of `sizes_of`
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
    """Return the first pattern that the answer's values follow on every case of that check.

    Its words say whether the other checks bear it out.
    """
    parameters, attempts = trial.suite.parameters, trial.attempts[failed]
    with np.errstate(all="ignore"):
        if (pairs := _finite_pairs(attempts, parameters)) is None:
            return None
        comparable = [attempt for attempt in trial.every_attempt if _has_right_value(attempt)]
        in_all_checks = [_pair(attempt, parameters) for attempt in comparable]
        reasons = chain(
            _pattern_reasons(pairs, in_all_checks),
            _midway_reasons(attempts),
            _near_miss_reasons(pairs),
            _range_reasons(pairs),
        )
        return next(reasons, None)


def follow_one_pattern(attempts: Sequence[Attempt], parameters: Sequence[str]) -> bool:
    """Return whether one pattern, such as a factor, is all that is wrong with these results."""
    with np.errstate(all="ignore"):
        pairs = _finite_pairs(attempts, parameters)
        return pairs is not None and _are_varied(pairs) and any(_patterns(pairs))


def _finite_pairs(attempts: Sequence[Attempt], parameters: Sequence[str]) -> list[_Pair] | None:
    """Return a pair for each attempt, or None unless all of them compare finite numbers."""
    pairs = [pair for attempt in attempts if (pair := _pair(attempt, parameters))]
    is_usable = len(pairs) == len(attempts) and all(pair.is_finite for pair in pairs)
    return pairs if is_usable else None


def _pattern_reasons(pairs: list[_Pair], in_all_checks: list[_Pair | None]) -> Iterator[Reason]:
    """Yield the patterns that hold on the failed check's `pairs`, then findings on one entry.

    `in_all_checks` has None for each case on which the answer gave no numbers to compare.
    """
    if not _are_varied(pairs):
        return
    usable = [pair for pair in in_all_checks if pair]
    are_all_usable = len(usable) == len(in_all_checks)
    are_whole_results = all(pair.at is None for pair in pairs)
    for id_, formula, words in _patterns(pairs):
        scope: Scope = "this check"
        if are_whole_results and are_all_usable and _fits_all(usable, formula):
            scope = "every case"
        yield Reason(id_, f"{_OPENINGS[scope]}, yours is {words}.", scope, formula=formula)
    if are_whole_results:
        yield from _one_entry_reasons(pairs, usable, are_all_usable)


def _has_right_value(attempt: Attempt) -> bool:
    """Return whether the case compares one call's result, or a part of it, with a stored value."""
    case = attempt.case
    is_direct = len(case.calls) == 1 and not isinstance(case.left, Measured)
    return is_direct and expects_a_known_value(case)


def _pair(attempt: Attempt, parameters: Sequence[str]) -> _Pair | None:
    """Return the attempt's numbers beside the right ones, or None if it compares no numbers."""
    case, outputs, _ = attempt
    if not _has_right_value(attempt) or first_wrong_form(case, outputs) is not None:
        return None
    match evaluate(case.left, outputs), evaluate(case.right, outputs):
        case Numbers(_, mine), Numbers(_, theirs, style) if style != "bool" and theirs:
            yours, right = np.array(mine), np.array(theirs)
            atol, rtol = np.resize(case.atol, len(right)), np.resize(case.rtol, len(right))
            call = case.calls[0].arguments
            arguments = dict(zip(parameters, argument_values(call) if call else (), strict=False))
            at = None if isinstance(case.left, Output) else getattr(case.left, "key", 0)
            return _Pair(yours, right, atol + rtol * abs(right), arguments, at)
    return None


def _are_varied(pairs: list[_Pair]) -> bool:
    """Return whether there are enough different right values to rule out chance."""
    return len({pair.right.tobytes() for pair in pairs}) >= MIN_CASES


def _predict(formula: str, pair: _Pair) -> Any:
    """Return the formula's value on this case, or a nan if it has none.

    The formulas are this module's own, so no student's text is evaluated.
    """
    try:
        return np.ravel(eval(formula, {**pair.arguments, "np": np, "right": pair.right}))
    except (ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError):
        return np.array([np.nan])


def _fits_all(pairs: list[_Pair], formula: str) -> bool:
    """Return whether the formula gives the student's values, too closely for it to be chance."""
    for pair in pairs:
        predicted, error = _predict(formula, pair), abs(pair.yours - pair.right)
        if predicted.shape != pair.yours.shape or predicted.dtype.kind not in "fiub":
            return False
        # The formula must account for nearly all of the error, rounding apart.
        allowed = np.fmax(1e-4 * np.fmin(error, abs(pair.yours)), 1e-12 * abs(pair.yours))
        # The case's tolerance counts only up to 1% of the error, or any formula would fit values
        # that are small beside it.
        allowed = np.fmax(allowed, np.fmin(pair.tolerance, np.fmax(error / 100, 1e-9)))
        is_close = (abs(pair.yours - predicted) <= allowed) & np.isfinite(pair.yours)
        if not (is_close | (pair.yours == predicted)).all():
            return False
    return True


def _patterns(pairs: list[_Pair]) -> Iterator[Pattern]:
    """Yield the candidates that give the student's values on all these cases."""
    return (pattern for pattern in _candidates(pairs) if _fits_all(pairs, pattern[1]))


def _candidates(pairs: list[_Pair]) -> Iterator[Pattern]:
    """Yield the patterns to try, the simplest first."""
    for name, value in pairs[0].arguments.items():
        if isinstance(value, np.ndarray | float | int):
            yield "unchanged", name, f"just `{name}` as it came in"
    yield from _FUNCTIONS
    for decimals in range(7):
        words = f"the expected value rounded to {decimals} decimals"
        yield "rounded", f"right.round({decimals})", words
    sizes = sizes_of(pairs[0].arguments)
    varying_sizes = [n for n in sizes if len({sizes_of(p.arguments).get(n) for p in pairs}) > 1]
    for n in varying_sizes:
        for id_, formula, words in _WITH_A_SIZE:
            yield id_, f"right {formula.format(n=n)}", f"the expected value {words.format(n=n)}"
    yield from _candidates_with_a_constant(pairs, varying_sizes)


def _candidates_with_a_constant(pairs: list[_Pair], varying_sizes: list[str]) -> Iterator[Pattern]:
    """Yield factors and offsets whose constant is read off the largest right value."""
    pair = max(pairs, key=lambda pair: abs(pair.right).max())
    at = np.argmax(abs(pair.right))
    yours, right = pair.yours[at], pair.right[at]
    yield from _factor_patterns(yours / right, "", "")
    yield from _offset_patterns(yours - right, "", "")
    if len(pairs) <= MIN_CASES:  # a constant and a size together could fit so few by chance
        return
    for n in varying_sizes:
        size = np.float64(sizes_of(pair.arguments).get(n, np.nan))
        yield from _offset_patterns((yours - right) / size, f" * {n}", f" times {n}")
        yield from _factor_patterns(yours / right / size, f" * {n}", f", times {n}")
        yield from _factor_patterns(yours / right * size, f" / {n}", f", divided by {n}")


def _factor_patterns(factor: float, formula: str, words: str) -> Iterator[Pattern]:
    """Yield the pattern for this factor, unless it is 0 or about 1. The two texts are appended."""
    if np.isfinite(factor) and factor and abs(factor - 1) > 1e-3:
        words = f"times {factor:.4g}{words}"
        yield "factor", f"right * {factor}{formula}", f"the expected value {words}"


def _offset_patterns(offset: float, formula: str, words: str) -> Iterator[Pattern]:
    """Yield the pattern for this offset, unless it is about 0. The two texts are appended."""
    if np.isfinite(offset) and abs(offset) > 1e-3:
        words = f"{'plus' if offset > 0 else 'minus'} {abs(offset):.4g}{words}"
        yield "offset", f"right + {offset}{formula}", f"the expected value {words}"


def sizes_of(arguments: dict[str, Any]) -> dict[str, float]:
    """Return the numeric arguments and the sizes of the others, under keys such as `len(y)`."""
    sizes: dict[str, float] = {}
    for name, value in arguments.items():
        if isinstance(value, int | float):
            sizes[name] = value
        elif isinstance(value, list | tuple) or getattr(value, "shape", None):
            sizes[f"len({name})"] = len(value)
        if isinstance(value, np.ndarray) and value.ndim == 2:
            sizes[f"{name}.shape[1]"] = value.shape[1]
    return sizes


def _one_entry_reasons(
    pairs: list[_Pair], in_all_checks: list[_Pair], are_all_usable: bool
) -> Iterator[Reason]:
    """Yield a reason if one entry of the result is the only wrong one, or is always right.

    That clears a part of the code, so it is said only if no case of any check speaks against it.
    `are_all_usable` says that `in_all_checks` lacks no case.
    """
    longer = [pair for pair in pairs if len(pair.right) > 1]
    if len(longer) < MIN_CASES:
        return
    opening = "On every case" if are_all_usable else "Wherever it gives numbers of the right shape,"
    for place, at in PLACES.items():
        if any(len(pair.right) <= at for pair in longer):
            continue
        is_wrong_there = _is_ever_wrong(in_all_checks, at, elsewhere=False)
        is_wrong_elsewhere = _is_ever_wrong(in_all_checks, at, elsewhere=True)
        if is_wrong_there and not is_wrong_elsewhere:
            words = f"{opening} only the {place} entry can be wrong. The rest is right."
            formula, entries = "", [pair.entry(at) for pair in longer]
            if _are_varied(entries) and (pattern := next(_patterns(entries), None)):
                _, formula, how = pattern
                words += f" In this check it is {how}."
            yield Reason("one_part", words, "every case", subject=f"only {place}", formula=formula)
        with_the_rest_wrong = sum(np.delete(pair.wrong_entries, at).all() for pair in longer)
        if with_the_rest_wrong >= MIN_CASES and not is_wrong_there:
            words = f"{opening} the {place} entry is right. The fault is in the rest."
            yield Reason("one_part", words, "every case", subject=f"not {place}")


def _is_ever_wrong(pairs: list[_Pair], at: int, *, elsewhere: bool) -> bool:
    """Return whether any case finds that entry wrong, or with `elsewhere` any other entry."""
    for pair in pairs:
        if pair.at is None:
            size = len(pair.right)
            is_there = np.arange(size) == (size + at if at < 0 else at)
            is_in_question = ~is_there if elsewhere else is_there
        else:
            # The result's length is not known here, so any entry but the first may be its last.
            is_in_question = pair.at != at if elsewhere else pair.at == at
            is_in_question = is_in_question or (at < 0 and pair.at != 0)
        if (pair.wrong_entries & is_in_question).any():
            return True
    return False


def _midway_reasons(attempts: Sequence[Attempt]) -> Iterator[Reason]:
    """Yield a reason if an estimate lies in the middle of its interval, and it should not.

    It looks at any result of three numbers, and takes the first for the estimate.
    """
    # By call: the student's three numbers, and those of the right ones that some case holds.
    triples: dict[bytes, tuple[list[float], dict[object, float]]] = {}
    for case, outputs, _ in attempts:
        yours, right = outputs[0], evaluate(case.right, outputs)
        if not (isinstance(yours, Numbers) and isinstance(right, Numbers) and yours.shape == (3,)):
            return
        places = [case.left.key] if isinstance(case.left, Part) else range(3)
        _, known = triples.setdefault(case.calls[0].arguments, (yours.values, {}))
        known.update(zip(places, right.values, strict=False))
    expected = [
        (known.get(0, yours[0]), known.get(1), known.get(2)) for yours, known in triples.values()
    ]
    lopsided = [three for three in expected if None not in three and not _is_midway(three, 1e-3)]
    if len(lopsided) >= MIN_CASES and all(_is_midway(yours, 1e-9) for yours, _ in triples.values()):
        words = (
            "On every case of this check, your first number lies exactly midway between your other "
            "two. The expected numbers need not be so evenly spaced."
        )
        yield Reason("midway", words, "this check", "On which scale should they be?")


def _is_midway(three: Any, rtol: float) -> bool:
    """Return whether the first number is the mean of the other two, which differ."""
    return three[1] != three[2] and bool(np.isclose(2 * three[0], three[1] + three[2], rtol, 0))


def _range_reasons(pairs: list[_Pair]) -> Iterator[Reason]:
    """Yield a reason if the right values keep natural bounds that the student's often break."""
    for low, high, words in _RANGES:
        are_inside = all(((low <= pair.right) & (pair.right <= high)).all() for pair in pairs)
        outside = sum(((p.yours < low - 1e-6) | (p.yours > high + 1e-6)).any() for p in pairs)
        if are_inside and len(pairs) >= MANY_CASES and outside >= len(pairs) / 4:
            words = f"In this check the expected value is always {words}, but yours often is not."
            yield Reason("range", words, "this check", subject=f"{low} {high}")


def _near_miss_reasons(pairs: list[_Pair]) -> Iterator[Reason]:
    """Yield a reason if every result is within 1% of the right one."""
    errors = np.array([abs(pair.yours - pair.right).max() for pair in pairs])
    sizes = np.array([abs(pair.right).max() for pair in pairs])
    least_size = min(np.median(sizes), 1)  # or any error would seem large beside a right 0
    relative_errors = errors / np.maximum(sizes, least_size)
    if 0 < relative_errors.max() < 1e-2:
        words = "In this check yours is never far off, but more accuracy is asked for."
        question = "Do you round, clip, add a small number for safety, or stop a search too soon?"
        yield Reason("near_miss", words, "this check", question, subject=f"{errors.max():.2g}")
