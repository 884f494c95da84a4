"""Sheets are numbered safely, equally hard, and no use to copy."""

import random
from collections import Counter
from itertools import combinations, islice

import pytest

from logitlab.assignment import paths
from logitlab.quizzes.drawing import Drills
from logitlab.quizzes.numbering import PREFIXES, free_prefix, passes_check, sheet_numbers
from logitlab.quizzes.places import Source, drills_for_sheets, pools_for
from quiz_copying import LIMIT, by_box, earned, shares

HOMEWORK = [*paths.assignments()][1:]  # hw0 has no drills


def slips(number):
    """Yield the number as it may be mistyped: with one digit changed, or two swapped."""
    digits = str(number)
    for at in range(len(digits)):
        yield from (f"{digits[:at]}{other}{digits[at + 1 :]}" for other in range(10))
    for one, other in combinations(range(len(digits)), 2):
        swapped = list(digits)
        swapped[one], swapped[other] = swapped[other], swapped[one]
        yield "".join(swapped)


def test_the_check_digit_catches_every_wrong_digit_and_every_swap():
    numbers = list(islice(sheet_numbers(47), 1000))  # the last have a digit more
    assert numbers == sorted(set(numbers))
    for number in numbers:
        assert {int(slip) for slip in slips(number) if passes_check(int(slip))} == {number}


def test_each_quiz_of_a_course_gets_other_first_digits():
    taken = set()
    for _ in PREFIXES:
        taken.add(free_prefix(7, taken))
    assert taken == set(PREFIXES)


def sources(*homework):
    """Return made-up drills. Each homework is a string with a digit for each drill's minutes."""
    return [
        Source(f"hw{n}", f"hw{n}/{at}", "", int(minutes), 1 + at % 2)
        for n, drills in enumerate(homework)
        for at, minutes in enumerate(drills)
    ]


@pytest.mark.parametrize(
    ("homework", "minutes"),
    [
        (["222222"], 10),
        (["2222"], 8),
        (["222222", "22222222"], 10),
        (["222222"] * 8, 10),
        (["111222333"], 10),
        (["2222223", "122222", "22"], 10),
        (["1122", "33"], 0),
    ],
)
def test_every_place_gets_three_or_more_like_drills_equally_often(homework, minutes):
    pools = pools_for(sources(*homework))
    assert sum(pool.minutes * pool.places for pool in pools) == minutes
    for pool in pools:
        assert len(pool.sources) >= 3
        assert {source.minutes for source in pool.sources} == {pool.minutes}
        sheets = list(islice(drills_for_sheets(pool, random.Random(0)), 4 * len(pool.sources)))
        assert {len(set(drills)) for drills in sheets} == {pool.places}
        for place in zip(*sheets, strict=True):
            assert Counter(place) == dict.fromkeys(pool.sources, 4)


def test_all_sheets_have_the_same_topics_and_boxes_where_the_drills_allow():
    pools = pools_for(sources("222222", "222222"))
    assert [{(s.homework, s.boxes) for s in pool.sources} for pool in pools] == [
        {(homework, boxes)} for homework in ("hw0", "hw1") for boxes in (1, 2)
    ]


@pytest.mark.parametrize("homework", [*([name] for name in HOMEWORK), HOMEWORK], ids="+".join)
def test_copying_earns_little_on_the_bundled_drills(homework):
    drills = Drills(homework, None)
    quiz, found = shares(drills, 30)
    assert quiz.minutes == 10
    assert {quiz.sources[drill].homework for drill in quiz.sources} == set(homework)
    assert max(found.values()) <= LIMIT, found
    for place in zip(*(sheet.problems for sheet in quiz.sheets.values()), strict=True):
        assert len({problem.drill for problem in place}) >= 3
        assert {problem.side for problem in place} == {"quiz"}
    for sheet in quiz.sheets.values():
        assert earned(quiz, sheet, by_box(sheet, [box.shown_key for box in sheet.boxes])) == 1
