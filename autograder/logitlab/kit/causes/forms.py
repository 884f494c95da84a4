"""Recognise right values in the wrong form: another shape, order, wrapping or set of names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from ..plain_data.values import (
    Items,
    Names,
    Numbers,
    Record,
    Table,
    Text,
    Value,
    as_python,
    as_sequence,
    form,
    plain,
)
from ..suites.comparing import claim_holds
from ..suites.suite import Known, Suite
from ..suites.trial import Attempt, Runner, Trial
from .expected import expected_result
from .reasons import Reason

WRONG_FORM_SHARE = 0.75  # of a check's points, if only the form keeps an answer from passing it
MAX_REORDERED_PARTS = 4  # of a tuple whose order may be wrong

# It takes an output, the `form` that is wanted, and the right value if the case holds one. It
# returns the converted output, or the same output if it does not apply.
Conversion = Callable[[Value, str, Value | None], Value]


class ShapeFix(NamedTuple):
    """A conversion, such as a transpose, that makes the output match on every case."""

    convert: Conversion
    words: str  # what was wrong with the form


class ShapeFixingRunner:
    """A runner that applies a `ShapeFix` to each output, so that the values can be scored."""

    def __init__(self, runner: Runner, suite: Suite, fix: ShapeFix) -> None:
        self.runner, self.convert = runner, fix.convert
        self.forms = {call.arguments: call.form for case in suite.cases for call in case.calls}
        self.expected: dict[bytes, Value] = {}  # like `forms`, by each call's arguments
        for case in suite.cases:
            if right := expected_result(case):
                self.expected[case.calls[0].arguments] = right

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Run the calls, and return their outputs converted."""
        return [
            self.convert(output, self.forms[call], self.expected.get(call))
            for call, output in zip(batch, self.runner.run(batch), strict=False)
        ]


def find_shape_fix(trial: Trial) -> ShapeFix | None:
    """Return a fix under which every case of the first failed check would hold, if there is one."""
    if (failed := trial.first_failed) is None or trial.stopped:
        return None
    attempts = sorted(trial.attempts[failed], key=lambda attempt: attempt.passed)  # failed first
    # A law between two calls says too little about the values, and a variable is only read.
    if not all(isinstance(a.case.right, Known) and a.case.calls[0].arguments for a in attempts):
        return None
    return next((fix for fix in shape_fixes() if _makes_all_hold(fix, attempts)), None)


def form_reason(trial: Trial, fix: ShapeFix) -> Reason:
    """Return the reason that says that the values are right, in all checks or in this one."""
    if _makes_all_hold(fix, trial.every_attempt):
        words = f"The values are right, but not the form: {fix.words}."
        return Reason("form", words, "every case")
    words = f"In this check the values are right, but not the form: {fix.words}."
    return Reason("form", words, "this check")


def _makes_all_hold(fix: ShapeFix, attempts: list[Attempt]) -> bool:
    """Return whether each of these cases holds once its outputs are converted."""
    for case, outputs, _ in attempts:
        calls = zip(case.calls, outputs, strict=True)
        right = expected_result(case)
        if not claim_holds(case, [fix.convert(output, call.form, right) for call, output in calls]):
            return False
    return True


def shape_fixes() -> Iterator[ShapeFix]:
    """Yield every fix that is tried, the likeliest first."""
    yield ShapeFix(_squeeze, "it has an axis or a list of length 1 too many, or too few")
    yield ShapeFix(_transpose, "its rows and columns have changed places")
    yield ShapeFix(_unwrap, "it comes together with something that was not asked for")
    yield ShapeFix(_parse_text, "it is a string, where a number or True or False is wanted")
    yield ShapeFix(_repack, "it is packed in another kind of container than the one asked for")
    yield ShapeFix(_reorder_columns, "its columns are in another order")
    yield ShapeFix(_rename, "the names of its columns or keys are not those asked for")
    for size in range(2, MAX_REORDERED_PARTS + 1):
        for order in list(permutations(range(size)))[1:]:  # the first changes nothing
            yield ShapeFix(_reordering(order), "its parts are in another order")


def _squeeze(value: Value, wanted: str, right: Value | None) -> Value:
    """Drop or add axes of length 1, or a list around a single item."""
    if form(value) == wanted:
        return value
    match value:
        case Numbers(shape, values, style) if len(shape) < 5:
            squeezed = tuple(size for size in shape if size != 1)
            for other in (squeezed, (*squeezed, 1), (1, *squeezed), (1, 1, *squeezed)):
                if form(reshaped := Numbers(other, values, style)) == wanted:
                    return reshaped
        case Items([only]):
            return only
        case Items(items):
            return as_sequence([_squeeze(item, form(plain(0)), None) for item in items])
        case Names([name]):
            return Text(name)
        case Text(text) if wanted == form(Names([])):
            return Names([text])
    return value


def _transpose(value: Value, wanted: str, right: Value | None) -> Value:
    is_matrix = isinstance(value, Numbers) and len(value.shape) == 2
    return plain(as_python(value).T) if is_matrix else value


def _unwrap(value: Value, wanted: str, right: Value | None) -> Value:
    """Drop a dict's extra keys, or pick the one part that has the wanted form.

    Nothing is picked among several such parts, since they could be guesses.
    """
    match value, right:
        case Record(fields), Record(right_fields):
            return Record({key: part for key, part in fields.items() if key in right_fields})
        case Record(fields), _:
            parts = list(fields.values())
        case Items(items), _:
            parts = items
        case _:
            return value
    fitting = [part for part in parts if form(part) == wanted]
    return fitting[0] if len(fitting) == 1 and form(value) != wanted else value


def _parse_text(value: Value, wanted: str, right: Value | None) -> Value:
    """Read a string as a number, or as True or False."""
    if isinstance(value, Text) and form(value) != wanted:
        with suppress(ValueError):
            word = value.text.strip().lower()
            return plain(word == "true" if word in ("true", "false") else float(word))
    return value


def _repack(value: Value, wanted: str, right: Value | None) -> Value:
    """Turn a dict into a list, a table into an array, or an array into a table."""
    match value, right:
        case _ if form(value) == wanted:
            return value
        case Record(fields), _:
            return as_sequence(list(fields.values()))
        case Table(cells=cells), _:
            rows = [as_sequence(list(map(plain, row))) for row in zip(*cells, strict=True)]
            return _squeeze(as_sequence(rows), wanted, right)
        case Numbers(shape=(height, width)), Table(columns) if width == len(columns) and height:
            return Table(columns, [*range(height)], as_python(value).T.tolist())
    return value


def _reorder_columns(value: Value, wanted: str, right: Value | None) -> Value:
    match value, right:
        case Table(mine, index, cells), Table(theirs) if sorted(mine) == sorted(theirs):
            return Table(theirs, index, [cells[mine.index(name)] for name in theirs])
    return value


def _rename(value: Value, wanted: str, right: Value | None) -> Value:
    """Give a table the right names of its columns, or a dict the keys that it lacks, in order."""
    match value, right:
        case Table(mine, index, cells), Table(theirs) if len(mine) == len(theirs):
            return Table(theirs, index, cells)
        case Record(ours), Record(others) if len(ours) == len(others):
            missing = iter(key for key in others if key not in ours)
            return Record({key if key in others else next(missing): ours[key] for key in ours})
    return value


def _reordering(order: tuple[int, ...]) -> Conversion:
    """Return a conversion that puts the parts of a short tuple or array into this order."""

    def convert(value: Value, wanted: str, right: Value | None) -> Value:
        match value:
            case Numbers((size,), values, style) if size == len(order):
                return Numbers((size,), [values[at] for at in order], style)
            case Items(items) if len(items) == len(order):
                return Items([items[at] for at in order])
        return value

    return convert
