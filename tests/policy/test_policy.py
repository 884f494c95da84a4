import re
from datetime import datetime

import pytest

from logitlab.errors import UserError
from logitlab.policy import Sharing, lateness_notice, load_policy, stray_entries, write_template
from logitlab.submission import Submitter

POINTS = {"gradient": 6.0, "why_logs": 4.0}
FULL = {"gradient": 1.0, "why_logs": 1.0}
ZONE = 'timezone = "America/Chicago"\n'
LATE = "[late]\npercent_per_day = 10\n"
DUE = "[assignments.hw1]\ndue = 2027-01-15 23:59:00\n"
COURSE = ZONE + LATE + DUE


def final_total(grade):
    return grade.total if grade.complete else None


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
        student = Submitter("uno_17", "Stüdent Ünö", ("17", "uno@example.edu"), time, flagged)
        return load(text).for_assignment("hw1").grade(student, scores, POINTS)

    return grade


def test_without_a_file_the_defaults_hold():
    policy = load_policy(None)
    assert (policy.seed, policy.limits.time_factor, policy.limits.memory_mb) == (0, 1, 300)
    late = Submitter("a", flagged_late=True)
    assert final_total(policy.for_assignment("hw1").grade(late, FULL, POINTS)) == 10


def test_the_template_changes_nothing_and_each_example_in_it_works(tmp_path, load):
    path = tmp_path / "template.toml"
    write_template(path, {"hw1": POINTS})
    assert load_policy(path).for_assignment("hw1") == load_policy(None).for_assignment("hw1")
    text = re.sub(r"^# (\S+ = )", r"\1", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    rules = load(text).for_assignment("hw1")
    assert rules.settings.points == POINTS
    assert stray_entries(rules, [Submitter(f"student-0{n}") for n in range(17, 23)], POINTS) == []
    with pytest.raises(UserError, match="already exists"):
        write_template(path, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 3\nnew_key = 1", "format 3"),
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
    assert (result.days_late, result.complete) == (days, days is not None)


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
    assert "[assignments.hw1.days_late]" in result.why_incomplete
    assert final_total(grade(COURSE + "days_late = {17 = 2}", flagged=True)) == 8


def test_a_time_without_a_zone_is_not_guessed(grade):
    result = grade(LATE + DUE.replace(":00", ":00Z"), "2027-01-15 23:00")
    assert final_total(result) is None
    assert "timezone" in result.why_incomplete


def test_an_unmarked_answer_leaves_the_grade_open_unless_it_is_worth_nothing(grade):
    scores = {"gradient": 0.5, "why_logs": None}
    result = grade("", scores=scores)
    assert (final_total(result), result.total) == (None, 3)
    assert result.why_incomplete == "No score yet for why_logs."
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
        ("days_late = {17 = 1, uno_17 = 2}", "the same student"),
    ],
)
def test_a_doubtful_entry_holds_the_grade(grade, entry, remark):
    result = grade(COURSE + entry)
    assert final_total(result) is None
    assert remark in result.remarks[0]


def test_entries_that_name_nothing_are_listed(load):
    policy = load(COURSE + "points.gradiant = 1\nextensions.unno = 1\n[assignments.hw11]")
    student, exercise = stray_entries(policy.for_assignment("hw1"), [Submitter("uno")], POINTS)
    assert re.search("'unno'.*extensions.*Did you mean 'uno'", student)
    assert re.search("'gradiant'.*points.*Did you mean 'gradient'", exercise)
    assert ["hw11" in message for message in policy.stray_assignments(["hw1"])] == [True]


def test_an_extension_that_days_late_replaces_is_reported(load):
    rules = load(COURSE + "extensions = {uno = 2, duo = 2}\ndays_late.17 = 3").for_assignment("hw1")
    [notice] = stray_entries(rules, [Submitter("uno", ids=("17",)), Submitter("duo")], POINTS)
    assert re.search("extension of 'uno' is ignored.*handed_in", notice)


def test_an_entry_that_fits_two_students_is_refused(load):
    rules = load(COURSE + "extensions.17 = 1").for_assignment("hw1")
    with pytest.raises(UserError, match="fits 2 students"):
        stray_entries(rules, [Submitter("17"), Submitter("b", ids=("17",))], POINTS)


def test_a_late_policy_that_cannot_see_late_work_says_so(load):
    timed, untimed = Submitter("a", submitted_at=datetime(2027, 1, 1)), Submitter("b")
    assert "no hand-in times" in lateness_notice(load(COURSE).for_assignment("hw1"), [untimed])
    assert "no `due`" in lateness_notice(load(COURSE).for_assignment("hw2"), [timed])
    assert lateness_notice(load(COURSE).for_assignment("hw1"), [timed]) is None
    assert "for b." in lateness_notice(load(COURSE).for_assignment("hw1"), [timed, untimed])


def test_a_classmates_id_is_never_offered_as_a_correction(load):
    rules = load(COURSE + "extensions.student-018 = 1").for_assignment("hw1")
    [notice] = stray_entries(rules, [Submitter("student-017")], POINTS)
    assert notice.endswith("names no student here.")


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
    sharing = Sharing(frozenset(["team"]), frozenset(["uploader"]))
    rules = load(COURSE + entries).for_assignment("hw1")
    assert final_total(rules.grade(Submitter("partner"), FULL, POINTS, sharing)) == final
