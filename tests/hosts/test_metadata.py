import json
from datetime import datetime

import pytest

from logitlab.hosts.metadata import apply_rules, read_metadata
from logitlab.policy import Late, Rules
from logitlab.policy.settings import AssignmentSettings

DUE = "2027-01-15T12:00:00.000000-08:00"
THREE_DAYS_LATE = "2027-01-18T11:00:00.000000-08:00"
RULES = Rules(
    "hw1",
    AssignmentSettings(
        due=datetime.fromisoformat(DUE), extensions={"0017": 2, "b@example.edu": 1, "c7": 2}
    ),
    Late(percent_per_day=10),
    None,
)


def total(tmp_path, text):
    path = tmp_path / "submission_metadata.json"
    path.write_text(text, "utf-8")
    return apply_rules(RULES, read_metadata(path), {"sigmoid": 1.0}, {"sigmoid": 10}).grade.total


@pytest.mark.parametrize(
    ("users", "expected"),
    [
        ([], 7),
        ([{"email": "a@example.edu", "assignment": {"due_date": DUE}}], 7),
        ([{"email": "B@example.edu"}], 8),
        ([{"email": "C7@example.edu"}], 9),
        ([{"email": "17@example.org"}], 7),  # 17 is somebody else's student number
        ([{"email": "a@example.edu", "sid": "0017"}], 9),
        ([{"email": "a@example.edu"}, {"email": "b@example.edu"}], 8),
        ([{"email": "a@example.edu", "assignment": {"due_date": THREE_DAYS_LATE}}], 10),
        # Extensions of both kinds: the longer counts, and they do not add up.
        ([{"sid": "0017", "assignment": {"due_date": "2027-01-16T12:00:00-08:00"}}], 9),
    ],
)
def test_the_best_terms_of_any_submitter_count(tmp_path, users, expected):
    metadata = {"created_at": THREE_DAYS_LATE, "assignment": {"due_date": DUE}, "users": users}
    assert total(tmp_path, json.dumps(metadata)) == expected


@pytest.mark.parametrize("text", ["", "{}"])
def test_otters_empty_metadata_means_on_time(tmp_path, text):
    assert total(tmp_path, text) == 10
