"""Reading course.toml, and the late days and totals that follow from it."""

import re
from datetime import datetime
from types import SimpleNamespace

import pytest
from msgspec.structs import asdict

from logitlab.course.people import SCHOOL, Id, Person, Roster
from logitlab.policy import days_late, load_policy, terms_for, write_template
from logitlab.policy.holds import Code, Hold, describe
from logitlab.support.errors import UserError

POINTS = {"gradient": 6.0, "why_logs": 4.0}
FULL = {"gradient": 1.0, "why_logs": 1.0}
ZONE = 'timezone = "America/Chicago"\n'
LATE = "[late]\npercent_per_day = 10\n"
DUE = "[assignments.hw1]\ndue = 2027-01-15 23:59:00\n"
COURSE = ZONE + LATE + DUE


def graded(rules, terms, time=None, flagged=False, scores=FULL):
    """Return the grade, with the holds that course.toml causes as its `doubts`."""
    days = days_late(rules, terms, "uno_17", time, "Marked late." if flagged else "")
    doubts = [*rules.bad_overrides(terms, POINTS), *([days] if isinstance(days, Hold) else [])]
    grade = rules.grade(scores, POINTS, terms, None if isinstance(days, Hold) else days)
    return SimpleNamespace(**asdict(grade), doubts=doubts)


def entries_of(rules, *ids):
    """Return the entries that name a student with these ids."""
    roster = Roster([Person("", [Id(SCHOOL, text) for text in ids])])
    return [entry for entry in rules.entries() if roster.resolve(entry.name)]


def final_total(grade):
    """Return the total, or None if a score is missing or the grade is in doubt."""
    has_scores = "total" in grade.overridden or None not in grade.points.values()
    return grade.total if has_scores and not grade.doubts else None


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_text(text, encoding=encoding)
        return load_policy(tmp_path / "course.toml")

    return load


@pytest.fixture
def grade(load):
    def grade(text, at=None, scores=FULL, flagged=False):
        time = datetime.fromisoformat(at) if at else None
        rules = load(text).for_assignment("hw1")
        terms = terms_for(entries_of(rules, "uno_17", "17", "uno@example.edu"))
        return graded(rules, terms, time, flagged, scores)

    return grade


def test_without_a_file_the_defaults_hold():
    policy = load_policy(None)
    assert (policy.seed, policy.limits.time_factor, policy.limits.memory_mb) == (0, 1, 300)
    assert not policy.for_assignment("hw1").penalises_lateness


def test_the_template_is_short_has_its_own_seed_and_each_example_in_it_works(tmp_path, load):
    paths = [tmp_path / "one.toml", tmp_path / "other.toml"]
    for path in paths:
        write_template(path)
    assert len({0, *(load_policy(path).seed for path in paths)}) == 3
    assert load_policy(path).for_assignment("hw1") == load_policy(None).for_assignment("hw1")
    text = path.read_text(encoding="utf-8")
    assert len(text.splitlines()) <= 26
    rules = load(re.sub(r"(?m)^# (\S+ = |\[)", r"\1", text)).for_assignment("hw1")
    assert [e.name for e in rules.entries()] == [f"student-0{n}" for n in (18, 19, 20, 21, 17)]
    with pytest.raises(UserError, match="already exists"):
        write_template(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 4\nnew_key = 1", "format 4"),
        ("[assignments.hw1]\nrecover = 50", "recover cannot be 50"),
        ('[assignments.hw1]\nexcused = "uno"', "Write a list"),
        ("[students.uno.duo]\nextra_days = 1", "in quotes"),
        ("[students.uno]\nextra_day = 1", "Did you mean 'extra_days'"),
        ("sead = 1", "Did you mean 'seed'"),
        ("[late]\npercent_per_days = 1", "Did you mean 'percent_per_day'"),
        ("[assignments.hw1.extentions]", "Did you mean 'extensions'"),
        ("[hw1]", r"\[assignments.hw1\]"),
        ("[late]\nseed = 1", "top of the file"),
        ('timezone = "America/Chicgo"', "America/Chicago"),
        ("[late]\npercent_per_day = 110", "late.percent_per_day cannot be 110"),
        ("[late]\npercent_per_day = 2,5", "line 2"),
        ("[limits]\ntime_factor = nan", "time_factor"),
        ("[assignments.hw1.points]\ngradient = -1", "points.gradient"),
        ("[assignments.hw1.overrides]\nuno = 5", "total = 18"),
        ('[assignments.hw1.overrides]\nuno = { reason = "a" }', "total = 18, reason"),
        ("[assignments.hw1.days_late]\nuno.duo = 5", "in quotes"),
        ("[assignments.hw1.extensions]\nuno = 2", "no `due`"),
        ('[assignments.hw1]\ndue = "01/02/2027"', "Write a time like"),
        ("[assignments.hw1]\ndue = 23:59:00", "Write a time like"),
        (DUE, "no time zone"),
        pytest.param("a = " + "[" * 5000, "nested", id="deep"),
        pytest.param("a." * 5000 + "a = 1", "200 dots", id="dotted"),
        pytest.param("#" * 1_000_001, "1 MB", id="huge"),
    ],
)
def test_a_faulty_file_names_the_cause(load, text, message):
    with pytest.raises(UserError, match=f"course.toml.*{message}"):
        load(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_spellings_and_encodings_give_the_same_policy(load, encoding):
    text = COURSE.replace("Chicago", "chicago").replace("hw1", "HW1").replace("\n", "\r\n")
    text = text.replace("2027-01-15 23:59:00", '"2027-01-15 23:59"')
    assert load(text, encoding) == load(COURSE)


@pytest.mark.parametrize(
    ("at", "days"),
    [
        ("2027-01-10 12:00", 0),
        ("2027-01-15 23:59:00", 0),
        ("2027-01-15 23:59:01", 1),
        ("2027-01-16 23:59:00", 1),
        ("2027-01-17 00:00", 2),
        ("2027-01-16 05:59Z", 0),
        ("2027-01-16 06:00Z", 1),
    ],
)
def test_each_started_day_costs_its_share_of_the_points_earned(grade, at, days):
    result = grade(COURSE, at, {"gradient": 0.5, "why_logs": 0.5})
    assert (result.days_late, result.raw_total, result.penalty) == (days, 5, days / 2)
    assert (result.points, final_total(result)) == ({"gradient": 3, "why_logs": 2}, 5 - days / 2)


def test_grace_forgives_and_the_cap_limits(grade):
    text = ZONE + LATE + "grace_minutes = 15\nmax_percent = 30\n" + DUE
    times = ["2027-01-16 00:14", "2027-01-16 00:15", "2027-03-01 00:00"]
    assert [final_total(grade(text, at)) for at in times] == [10, 9, 7]
    assert final_total(grade(COURSE, "2027-03-01 00:00")) == 0


@pytest.mark.parametrize(
    ("due", "at", "days"),
    [
        ("2027-01-15", "2027-01-15 23:59:59.5", 0),
        ("2027-01-15", "2027-01-16 00:00", 1),
        ("2027-11-06 23:59:00", "2027-11-07 23:30", 1),  # a day of 25 hours
        ("2027-03-13 23:59:00", "2027-03-15 00:30", 2),  # a day of 23 hours
        ("2027-11-06 23:59:00", "2027-11-07 01:30", 1),  # a repeated hour that does not matter
        ("2027-11-07 01:15:00-06:00", "2027-11-07 01:30", None),  # one that does
    ],
)
def test_days_follow_the_wall_clock(grade, due, at, days):
    result = grade(f"{ZONE}{LATE}[assignments.hw1]\ndue = {due}", at)
    assert (result.days_late, not result.doubts) == (days, days is not None)


@pytest.mark.parametrize(
    ("table", "days"),
    [
        ("extensions]\nUNO_17 = 2", 1),
        ("extensions]\n17 = 2027-01-18", 0),
        ('handed_in]\n"Uno@Example.edu" = 2027-01-16 08:00:00', 1),
        ("days_late]\n17 = 0", 0),
        ("days_late]\n18 = 0", 3),
    ],
)
def test_a_student_is_named_by_key_or_any_id(grade, table, days):
    assert final_total(grade(f"{COURSE}[assignments.hw1.{table}", "2027-01-18 12:00")) == 10 - days


def test_a_late_flag_without_a_time_waits_for_the_instructor(grade):
    result = grade(COURSE, flagged=True)
    assert (final_total(result), result.days_late, result.penalty) == (None, None, 0)
    assert "[assignments.hw1.days_late]" in describe(result.doubts)
    assert final_total(grade(COURSE + "days_late = {17 = 2}", flagged=True)) == 8


def test_a_time_without_a_zone_is_not_guessed(grade):
    result = grade(LATE + DUE.replace(":00", ":00Z"), "2027-01-15 23:00")
    assert final_total(result) is None
    assert "timezone" in describe(result.doubts)


def test_an_unmarked_answer_leaves_the_grade_open_unless_it_is_worth_nothing(grade):
    scores = {"gradient": 0.5, "why_logs": None}
    result = grade("", scores=scores)
    assert (final_total(result), result.total) == (None, 3)
    result = grade("[assignments.hw1.points]\nwhy_logs = 0\ngradient = 20", scores=scores)
    assert (final_total(result), result.max_total) == (10, 20)


def test_an_exercises_override_is_penalised_and_a_totals_is_final(grade):
    scores, at = {"gradient": None, "why_logs": 1.0}, "2027-01-16 12:00"
    result = grade(COURSE + "overrides.17.gradient = 1", at, scores)
    assert (result.raw_total, final_total(result), result.overridden) == (5, 4.5, ("gradient",))
    result = grade(COURSE + "overrides.17.total = 8", at, scores)
    assert (result.raw_total, final_total(result), result.overridden) == (4, 8, ("total",))


@pytest.mark.parametrize(
    ("entry", "remark"),
    [
        ("overrides.17.gradiant = 1", "Did you mean 'gradient'"),
        ("overrides.17.total = 85", "above the maximum of 10"),
        ("handed_in.17 = 2026-01-16 09:00:00", "over 180 days"),
        ("days_late = {17 = 1, uno_17 = 2}", "the same student"),
    ],
)
def test_a_doubtful_entry_holds_the_grade(grade, entry, remark):
    result = grade(COURSE + entry)
    assert final_total(result) is None
    assert remark in result.doubts[0].why


@pytest.mark.parametrize(
    ("entries", "days"),
    [
        ("extensions.17 = 0.5", 2),
        ("extensions.17 = 0.6", 1),
        ("extensions.17 = 1.55", 0),
        ("[students.17]\nextra_days = 1", 1),
        ("extensions.17 = 1\n[students.17]\nextra_days = 1", 0),
        ("extensions.17 = 2027-01-16\n[students.17]\nextra_days = 2", 0),
        ("extensions.17 = 2027-01-17\n[students.17]\nextra_days = 1", 0),
        ("days_late.17 = 3\n[students.17]\nextra_days = 2", 1),
        ("days_late.17 = 3\n[students.17]\nextra_days = 0.5", None),
    ],
)
def test_extensions_and_accommodations_in_parts_of_a_day(grade, entries, days):
    assert grade(COURSE + entries, "2027-01-17 13:00").days_late == days


def test_an_assignments_late_policy_changes_only_what_it_names(grade, load):
    text = ZONE + LATE + "max_percent = 30\n" + DUE + "late.percent_per_day = 20"
    assert [grade(text, f"2027-01-{day} 12:00").total for day in (16, 17)] == [8, 7]
    assert load(text).for_assignment("hw2").late.percent_per_day == 10


def test_a_hand_in_time_needs_a_due_date(grade):
    assert [hold.code for hold in grade(ZONE + LATE, "2027-01-16 12:00").doubts] == [Code.NO_DUE]


def test_an_override_carries_its_reason(grade):
    result = grade(COURSE + 'overrides.17 = { gradient = 1, reason = "Copied." }')
    assert (final_total(result), result.reasons) == (5, {"gradient": "Copied."})


@pytest.mark.parametrize(
    ("entries", "final"),
    [
        ("days_late.uploader = 2", 8),
        ("days_late = { uploader = 2, team = 1 }", 9),
        ("days_late = { team = 1, partner = 3 }", 7),
        ("handed_in.uploader = 2027-01-17 23:59:59\nextensions.partner = 1", 8),
        ("days_late.uploader = 2\nextensions.partner = 1", None),
        ("overrides.uploader = { gradient = 0, total = 1 }", 4),
        ("overrides.team.total = 1", 1),
        ("overrides = { team.gradient = 0, partner.why_logs = 1 }", 1),
    ],
)
def test_a_partner_has_the_groups_terms_unless_they_have_their_own(load, entries, final):
    rules = load(COURSE + entries).for_assignment("hw1")
    terms = terms_for(*(entries_of(rules, name) for name in ("partner", "team", "uploader")))
    assert final_total(graded(rules, terms)) == final
