"""The server runs the program that the student ran."""

from functools import cache

import pytest

import habits
from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader

FORESEEN = {habit["name"]: habit for habit in habits.habits_in(habits.HABITS / "foreseen.toml")}


@pytest.fixture(scope="module")
def grader_of(sandbox):
    return cache(lambda assignment: SubmissionGrader(default_bank(assignment), sandbox))


@pytest.mark.parametrize("name", FORESEEN)
def test_a_habit_costs_no_point_and_earns_none(grader_of, name):
    habit = FORESEEN[name]
    results = habits.on_server(grader_of(habit["assignment"]), habit, habits.build(habit))
    lost = {name: result for name, result in results.items() if result.state != "passed"}
    assert list(lost) == habit.get("loses", []), lost
