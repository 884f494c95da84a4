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
    form,
    gathered,
    natural,
    plain,
)
from ..suites.comparing import holds
from ..suites.suite import Case, Known, Output, Suite
from ..suites.trial import Attempt, Runner, Trial
from .reasons import Reason

SHARE = 0.75  # of a check's points, if only the form keeps an answer from passing it
MAX_PARTS = 4  # of a tuple whose order may be wrong

# It takes an output, the form that is wanted, and the right value if the case holds one.
Change = Callable[[Value, str, Value | None], Value]


class Reform(NamedTuple):
    """One change of form, which is the same for every case, and the words for it."""

    change: Change
    words: str


class ReformedRunner:
    def __init__(self, runner: Runner, suite: Suite, reform: Reform) -> None:
        self.runner, self.change = runner, reform.change
        self.forms = {call.arguments: call.form for case in suite.cases for call in case.calls}
        self.rights = {c.calls[0].arguments: right for c in suite.cases if (right := right_of(c))}

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        return [
            self.change(output, self.forms[call], self.rights.get(call))
            for call, output in zip(batch, self.runner.run(batch), strict=False)
        ]


def right_of(case: Case) -> Value | None:
    """The right result, if the case simply compares one call's result with it."""
    if isinstance(case.left, Output) and isinstance(case.right, Known):
        return case.right.value if case.relation == "equal to" else None
    return None


def reform_of(trial: Trial) -> Reform | None:
    """A change under which every case of the first failed check would hold."""
    if (failed := trial.first_failed) is None or trial.stopped:
        return None
    attempts = sorted(trial.attempts[failed], key=lambda attempt: attempt.passed)
    # A law between two calls says too little about the values, and a variable is only read.
    if not all(isinstance(a.case.right, Known) and a.case.calls[0].arguments for a in attempts):
        return None
    return next((reform for reform in reforms() if _mends(reform, attempts)), None)


def form_reason(trial: Trial, reform: Reform) -> Reason:
    """Says that the values are right, and in which checks."""
    if _mends(reform, trial.every_attempt):
        words = f"The values are right, but not the form: {reform.words}."
        return Reason("form", words, "every case")
    words = f"In this check the values are right, but not the form: {reform.words}."
    return Reason("form", words, "this check")


def _mends(reform: Reform, attempts: list[Attempt]) -> bool:
    for case, outputs, _ in attempts:
        calls = zip(case.calls, outputs, strict=True)
        if not holds(case, [reform.change(output, c.form, right_of(case)) for c, output in calls]):
            return False
    return True


def reforms() -> Iterator[Reform]:
    """Every change of form that is tried, the likeliest first."""
    yield Reform(_squeezed, "it has an axis or a list of length 1 too many, or too few")
    yield Reform(_transposed, "its rows and columns have changed places")
    yield Reform(_unwrapped, "it comes together with something that was not asked for")
    yield Reform(_read_from_text, "it is a string, where a number or True or False is wanted")
    yield Reform(_repacked, "it is packed in another kind of container than the one asked for")
    yield Reform(_in_named_order, "its columns are in another order")
    yield Reform(_renamed, "the names of its columns or keys are not those asked for")
    for size in range(2, MAX_PARTS + 1):
        for order in list(permutations(range(size)))[1:]:
            yield Reform(_reordered(order), "its parts are in another order")


def _squeezed(value: Value, wanted: str, right: Value | None) -> Value:
    if form(value) == wanted:
        return value
    match value:
        case Numbers(shape, values, style) if len(shape) < 5:
            lean = tuple(size for size in shape if size != 1)
            for other in (lean, (*lean, 1), (1, *lean), (1, 1, *lean)):
                if form(reshaped := Numbers(other, values, style)) == wanted:
                    return reshaped
        case Items([only]):
            return only
        case Items(items):
            return gathered([_squeezed(item, form(plain(0)), None) for item in items])
        case Names([name]):
            return Text(name)
        case Text(text) if wanted == form(Names([])):
            return Names([text])
    return value


def _transposed(value: Value, wanted: str, right: Value | None) -> Value:
    is_matrix = isinstance(value, Numbers) and len(value.shape) == 2
    return plain(natural(value).T) if is_matrix else value


def _unwrapped(value: Value, wanted: str, right: Value | None) -> Value:
    """The part with the wanted form, if only one has it. Several could be guesses."""
    parts = value.items if isinstance(value, Items) else []
    parts = list(value.fields.values()) if isinstance(value, Record) else parts
    fitting = [part for part in parts if form(part) == wanted]
    if isinstance(value, Record) and isinstance(right, Record):
        return Record({key: part for key, part in value.fields.items() if key in right.fields})
    return fitting[0] if len(fitting) == 1 and form(value) != wanted else value


def _read_from_text(value: Value, wanted: str, right: Value | None) -> Value:
    if isinstance(value, Text) and form(value) != wanted:
        with suppress(ValueError):
            word = value.text.strip().lower()
            return plain(word == "true" if word in ("true", "false") else float(word))
    return value


def _repacked(value: Value, wanted: str, right: Value | None) -> Value:
    match value, right:
        case _ if form(value) == wanted:
            return value
        case Record(fields), _:
            return gathered(list(fields.values()))
        case Table(cells=cells), _:
            rows = [gathered(list(map(plain, row))) for row in zip(*cells, strict=True)]
            return _squeezed(gathered(rows), wanted, right)
        case Numbers(shape=(height, width)), Table(columns) if width == len(columns) and height:
            return Table(columns, [*range(height)], natural(value).T.tolist())
    return value


def _in_named_order(value: Value, wanted: str, right: Value | None) -> Value:
    match value, right:
        case Table(mine, index, cells), Table(theirs) if sorted(mine) == sorted(theirs):
            return Table(theirs, index, [cells[mine.index(name)] for name in theirs])
    return value


def _renamed(value: Value, wanted: str, right: Value | None) -> Value:
    match value, right:
        case Table(mine, index, cells), Table(theirs) if len(mine) == len(theirs):
            return Table(theirs, index, cells)
        case Record(ours), Record(others) if len(ours) == len(others):
            spare = iter(key for key in others if key not in ours)
            return Record({key if key in others else next(spare): ours[key] for key in ours})
    return value


def _reordered(order: tuple[int, ...]) -> Change:
    def change(value: Value, wanted: str, right: Value | None) -> Value:
        match value:
            case Numbers((size,), values, style) if size == len(order):
                return Numbers((size,), [values[at] for at in order], style)
            case Items(items) if len(items) == len(order):
                return Items([items[at] for at in order])
        return value

    return change
