import json
import re
import shutil
import zipfile
from importlib.metadata import version

import msgspec
import pytest
from msgspec.structs import replace

from commands import logitlab
from logitlab.assignment.bank import default_bank, encode_bank
from logitlab.build.assignments import seeded_path
from logitlab.hosts.bundle import Settings
from logitlab.hosts.release import make_release
from logitlab.hosts.release_folder import write_release
from logitlab.support.errors import UserError
from logitlab.support.files import files_in

RELEASE_FILE_LIST = ".logitlab-release.json"


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_students_zip_is_the_handout_with_the_instructors_points(course):
    handout = files_in(course / "release" / "student")
    zipped = unzipped(course / "release" / "hw1-student.zip")
    assert zipped == {f"hw1/{name}": data for name, data in handout.items()}
    assert b"7 points" in handout["hw1.ipynb"]
    assert not [name for name in handout if "logitref" in name or name.endswith(".bank")]


def test_only_what_grading_needs_is_pinned(course):
    lines = unzipped(course / "release" / "autograder.zip")["requirements.txt"].decode().split()
    pins = dict(line.split("==") for line in lines if "==" in line)
    assert pins["numpy"] == version("numpy")
    assert pins["patsy"] == version("patsy")  # needed only by way of statsmodels
    assert not pins.keys() & {"otter-grader", "jupyterlab", "ipykernel", "logitlab"}


def test_overrides_that_the_zip_cannot_apply_are_named(course):
    assert "Overrides of likelihood_in_words, total" in (course / "printed.txt").read_text("utf-8")


def test_the_terms_policy_that_gradescope_cannot_apply_is_named_and_costs_nothing(course, tmp_path):
    config = tmp_path / "course.toml"
    config.write_text(
        """
        late = { percent_per_day = 10, slip_days = 2 }
        students.a = { extra_days = 1, same_as = ["b"] }
        [assignments.hw1]
        due = 2027-01-15T12:00:00Z
        recover = 0.5
        excused = ["c"]
        full_credit = ["logit", "likelihood_in_words"]
        """,
        "utf-8",
    )
    said = "\n".join(make_release("hw1", tmp_path / "release", config))
    beyond = said.partition("Gradescope cannot apply")[2]
    assert all(
        s in beyond for s in ("Slip days", "`recover`", "`excused`", "for likelihood_in_words,")
    )
    assert "With seed 0" in said
    settings = unzipped(tmp_path / "release/autograder.zip")["tests/settings.json"]
    rules = msgspec.json.decode(settings, type=Settings).policy.for_assignment("hw1")
    assert not rules.late.costs_points
    assert [(entry.name, entry.value) for entry in rules.entries()] == [("a", 1), ("b", 1)]
    assert rules.grade({"logit": 0}, {"logit": 2}).total == 2


def test_another_seed_changes_the_autograder_and_not_the_handout(course, tmp_path):
    config = tmp_path / "course.toml"
    config.write_text("seed = 5\n" + (course / "course.toml").read_text("utf-8"), "utf-8")
    stored = encode_bank(replace(default_bank("hw1"), seed=5))
    (tmp_path / "case-banks").mkdir()
    seeded_path(default_bank("hw1"), 5, tmp_path).write_bytes(stored)
    out = shutil.copytree(course / "release", tmp_path / "release")
    make_release("hw1", out, config)
    assert unzipped(out / "autograder.zip")["tests/cases.bank"] == stored
    name = "hw1-student.zip"
    assert (out / name).read_bytes() == (course / "release" / name).read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[assignments.hw1.points]\nsigmiod = 1", "Did you mean 'sigmoid'"),
        ("[assignments.hw01.points]\nsigmoid = 1", "Did you mean 'hw1'"),
    ],
)
def test_points_that_would_have_no_effect_are_refused(tmp_path, text, message):
    (tmp_path / "course.toml").write_text(text, "utf-8")
    with pytest.raises(UserError, match=message):
        make_release("hw1", tmp_path / "out", tmp_path / "course.toml")
    assert not (tmp_path / "out").exists()


def test_a_new_release_replaces_the_old_and_keeps_everything_else(tmp_path):
    write_release(tmp_path, {"student/old": b"1", "student/edited": b"1", "autograder.zip": b"1"})
    (tmp_path / "student" / "notes").write_bytes(b"mine")
    (tmp_path / "student" / "edited").write_bytes(b"mine")
    write_release(tmp_path, {"student/new": b"2", "autograder.zip": b"2"})
    assert files_in(tmp_path) == {
        "student/notes": b"mine",
        "student/edited": b"mine",
        "student/new": b"2",
        "autograder.zip": b"2",
    }


@pytest.mark.parametrize("name", ["autograder.zip", "student", "edited", RELEASE_FILE_LIST])
def test_a_file_that_release_did_not_write_stops_it(tmp_path, name):
    write_release(tmp_path, {"edited": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    before = files_in(tmp_path)
    with pytest.raises(UserError, match="is in the way"):
        write_release(
            tmp_path, {"a": b"2", "student/b": b"2", "autograder.zip": b"2", "edited": b""}
        )
    assert files_in(tmp_path) == before
    assert (tmp_path / name).read_bytes() == b"mine"


def test_the_record_cannot_have_a_file_outside_the_folder_removed(tmp_path):
    write_release(tmp_path / "out", {"file": b"same"})
    (tmp_path / "file").write_bytes(b"same")
    record = json.loads((tmp_path / "out" / RELEASE_FILE_LIST).read_bytes())
    record["digests"]["../file"] = record["digests"]["file"]
    (tmp_path / "out" / RELEASE_FILE_LIST).write_text(json.dumps(record), "utf-8")
    write_release(tmp_path / "out", {"file": b"new"})
    assert (tmp_path / "file").read_bytes() == b"same"


def test_students_get_the_graders_own_versions(course):
    students = re.split(r"[;\s]", (course / "release/student/requirements.txt").read_text("utf-8"))
    with zipfile.ZipFile(course / "release" / "autograder.zip") as archive:
        graders = archive.read("requirements.txt").decode().split()
    for library in default_bank("hw1").libraries.names:
        assert f"{library}=={version(library)}" in set(students) & set(graders)


def test_no_longer_timeout_is_advised_than_gradescope_allows(tmp_path):
    (tmp_path / "course.toml").write_text("[limits]\ntime_factor = 5\n", "utf-8")
    assert "at least 40 minutes" in logitlab("release", "hw1", "--out", "out", cwd=tmp_path)


def test_a_whole_cpu_is_advised_only_where_a_hang_could_use_up_the_time(course, tmp_path):
    advice = "Give Gradescope's container 1 CPU or more."
    assert advice not in (course / "printed.txt").read_text("utf-8")
    # The timeout stops growing at 40 minutes, while each function's limit goes on.
    (tmp_path / "course.toml").write_text("[limits]\ntime_factor = 20\n", "utf-8")
    assert advice in logitlab("release", "hw1", "--out", "out", cwd=tmp_path)
