"""Whatever bytes a child sends, the judge neither crashes nor gives a point for them."""

from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.kit.causes.explaining import explain_failure
from logitlab.kit.plain_data import values
from logitlab.kit.running.wire import MAX_REPLY_BYTES, BadReply, Reply, frame, read_reply
from logitlab.kit.suites.suite import Suite
from logitlab.kit.suites.trial import Trial
from logitlab.kit.suites.verdict import failure_lines, find_failure, guarded_example

quick = settings(max_examples=300, derandomize=True, database=None, deadline=None)
SUITES = [
    question.judged_by
    for assignment in paths.course_questions()
    for question in default_bank(assignment).questions
    if isinstance(question.judged_by, Suite)
]
TAGS = st.sampled_from([kind.__name__ for kind in values.Value.__args__])
ATOMS = st.none() | st.integers(-(2**63), 2**63) | st.floats() | st.text(max_size=5) | TAGS
ALMOST_VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=4) | st.tuples(TAGS, inner, inner), max_leaves=12
)
ENTRIES = st.floats() | st.text(max_size=3)
LEAVES = st.one_of(
    st.floats().map(values.plain),
    st.lists(st.floats(), max_size=4).map(values.plain),
    st.builds(values.Numbers, st.just((0, 2)), st.just([]), st.just("int")),
    st.builds(values.Numbers, st.just(()), st.tuples(st.floats()).map(list), st.just("int")),
    st.builds(values.Names, st.lists(st.text(max_size=3), max_size=3)),
    st.builds(values.Text, st.text()),
    st.builds(values.Other, st.sampled_from(["a single number", "a DataFrame", "None"])),
    st.builds(values.Raised, st.text(), st.text()),
    st.builds(values.Crash, st.text(), st.text(), kind=st.text(), line=st.text()),
    st.builds(lambda n, i, c: values.Table([n, n], [i], [[c], [c]]), st.text(), ENTRIES, ENTRIES),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(values.Items, st.lists(inner, max_size=3))
        | st.builds(values.Record, st.dictionaries(st.text(max_size=2), inner, max_size=2))
    ),
    max_leaves=3,
)


def decoded(body):
    try:
        return read_reply(BytesIO(len(body).to_bytes(4) + body).read)
    except BadReply:
        return None


@quick
@given(st.binary(max_size=60) | ALMOST_VALUES.map(lambda v: msgpack.encode({"outputs": [v]})))
def test_any_bytes_decode_to_well_formed_values_or_are_refused(body):
    if reply := decoded(body):
        assert all(isinstance(values.form(value), str) for value in reply.outputs)


@quick
@given(VALUES, st.data())
def test_a_reply_cut_short_is_refused(value, data):
    message = frame(Reply([value]))
    assert frame(read_reply(BytesIO(message).read)) == message
    with pytest.raises(BadReply):
        read_reply(BytesIO(message[: data.draw(st.integers(0, len(message) - 1))]).read)


def test_an_oversized_reply_is_refused_unread():
    stream = BytesIO((MAX_REPLY_BYTES + 1).to_bytes(4) + b"rest")
    with pytest.raises(BadReply):
        read_reply(stream.read)
    assert stream.read() == b"rest"


@pytest.mark.parametrize("depth", [20, 100_000])
def test_deep_nesting_is_refused(depth):
    assert (
        decoded(b"\x81\xa7outputs\x91" + b"\x92\xa5Items\x91" * depth + b"\x92\xa4Text\xa0") is None
    )


def test_a_shape_that_does_not_fit_its_values_is_refused():
    assert decoded(msgpack.encode({"outputs": [["Numbers", [1], [0.5]]]}))
    assert decoded(msgpack.encode({"outputs": [["Numbers", [10**9], [0.5]]]})) is None


class Repeats:
    def __init__(self, outputs):
        self.outputs, self.steps = outputs, 0

    def run(self, batch):
        return [self.outputs[at % len(self.outputs)] for at in range(len(batch))]


@quick
@given(st.sampled_from(SUITES), st.lists(VALUES, min_size=1, max_size=3))
def test_made_up_values_are_judged_without_a_crash_and_fail(suite, outputs):
    trial = Trial(suite, Repeats(outputs))
    trial.run_hidden()
    assert not trial.passed[0]
    failure = explain_failure(find_failure(trial), trial, [], trial.runner)
    assert failure.cause != "form"
    assert all(line.isprintable() for line in failure_lines(failure))
    assert all(
        line.isprintable() for line in guarded_example(trial, trial.first_failed_attempt(0), [])
    )
