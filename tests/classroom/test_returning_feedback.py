"""Each LMS's import is played by its own rules, and every file must reach the one it is about."""

import ast
import io
import re
import zipfile
from dataclasses import replace
from datetime import datetime

import nbformat
import pytest

from commands import enter_marks
from lms_courses import ALL, Course, work
from lms_downloads import Handin, blackboard, brightspace, canvas, gradescope, moodle, zipped
from lms_gradebooks import Enrolled

PEOPLE = [Enrolled("Student", name, str(n), f"s_{n}") for n, name in enumerate("VWXY", start=101)]
GROUPS = '[assignments.hw1]\ngroups = "groups.csv"\n'


def by(who):
    return work(ALL, f"Work of {who}.")


def handins(file="a.ipynb"):
    return [Handin(p.name, int(p.number), {file: by(p.number)}) for p in PEOPLE]


def whose(content):
    [who] = set(re.findall(r"Work of (\w+)", content.decode()))
    return who


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.save("groups.csv", "student,group\ns_101,Team A\ns_102,Team A")
    return course


def packed(course, files, export=None, *more, people=PEOPLE, skip=(), **options):
    course.download(files)
    enter_marks(course.out, "1", skip=skip)
    if export:
        course.export(export, people, **options)
        course.upload()
    course.said = course.run("feedback", "graded", "--out", "back.zip", *more)
    with zipfile.ZipFile(course.root / "back.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def into_canvas(back, attachments):
    """`attachments` has each file's name by its user and number. Feedback opens as that type."""
    reached = {}
    for name, content in back.items():
        parts = [part for part in name.rpartition("/")[2].split("_") if part != "LATE"]
        numbers = parts[1:3] if parts[0] == "anon" else list(filter(str.isdecimal, parts))[:2]
        assert not parts[-1].startswith("link")
        shown_as = attachments[tuple(numbers)]
        if shown_as.endswith(".zip"):
            content = zipfile.ZipFile(io.BytesIO(content)).read("feedback.html")
        elif shown_as.endswith(".ipynb"):
            nbformat.validate(nbformat.reads(content, 4))
        else:
            assert ast.parse(content).body == []
        assert numbers[0] not in reached
        reached[numbers[0]] = whose(content)
    return reached


def into_moodle(back):
    reached = {}
    for name, content in back.items():
        folder, file = name.split("/")
        _, participant, *plugin = folder.split("_")
        assert (plugin, file) == (["assignsubmission", "file"], "feedback.html")
        reached[participant] = whose(content)
    return reached


def test_canvas_gets_each_file_under_its_attachment_and_of_its_type(course):
    script = b"def sigmoid(z): return 1\n# [[8|Work of 103.\r\x0craise SystemExit]]"
    files = {
        "v_101_901_linkage.ipynb": by(101),
        "w_LATE_102_902_hw1.zip": zipped({"a.ipynb": by(102)}),
        "x_103_903_my work.py": script,
        "room_7_104_904_a.pdf": b"%PDF",
        "room_7_104_905_a.ipynb": by(104),
    }
    attachments = {tuple(re.search(r"(10\d)_(9\d\d)", name).groups()): name for name in files}
    back = packed(course, files)
    assert into_canvas(back, attachments) == {p.number: p.number for p in PEOPLE}
    assert "w_LATE_102_902_feedback.zip" in back


def test_canvas_under_anonymous_marking(course):
    files = {"anon_aB3dE_901_a.ipynb": by("first"), "LATE_anon_12345_902_a.ipynb": by("second")}
    attachments = {("aB3dE", "901"): "a.ipynb", ("12345", "902"): "a.ipynb"}
    assert into_canvas(packed(course, files), attachments) == {"aB3dE": "first", "12345": "second"}


@pytest.mark.parametrize("name", ["TeamA", "Student V"])
def test_a_canvas_group_gets_one_file_and_never_one_members_own_grade(course, name):
    files = canvas([Handin(name, 101, {"a.ipynb": by("team")}), handins()[2]])
    attachments = {(number, "90001"): "a.ipynb" for number in ("101", "103")}
    course.settings(GROUPS)
    assert into_canvas(packed(course, files, "Canvas"), attachments) == {
        "101": "team",
        "103": "103",
    }
    course.settings(GROUPS + 'overrides.s_101 = { total = 3, reason = "Private." }')
    assert into_canvas(packed(course, files, "Canvas"), attachments) == {"103": "103"}
    assert course.said.count("grades differ") == 2


@pytest.mark.parametrize("joint", ["/", "_"])
@pytest.mark.parametrize("blind", [False, True])
def test_moodle_gets_a_folder_for_each_participant(course, joint, blind):
    named = [replace(h, name="Participant") if blind else h for h in handins()]
    back = packed(course, moodle(named, joint), "Moodle", blind=blind)
    assert into_moodle(back) == {p.number: p.number for p in PEOPLE}


@pytest.mark.parametrize("blind", [False, True])
def test_a_moodle_groups_number_never_reaches_the_student_who_has_it(course, blind):
    files = {
        f"Team {t}_{n}_assignsubmission_file/a.ipynb": by(t) for t, n in [("A", 101), ("B", 102)]
    }
    course.download(files)
    enter_marks(course.out, "1")
    assert "worksheet" in course.run("feedback", "graded", "--out", "back.zip", refused=True)
    assert not (course.root / "back.zip").exists()
    people = [replace(p, group=f"Team {team}") for p, team in zip(PEOPLE, "BAAB", strict=True)]
    back = packed(course, files, "Moodle", people=people, blind=blind)
    assert into_moodle(back) == {"101": "B", "102": "A", "103": "A", "104": "B"}


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_gets_the_folder_of_the_latest_attempt(course, joint):
    earlier = Handin("Student V", 101, {"a.ipynb": by("earlier")}, datetime(2026, 9, 1, 9, 0))
    back = packed(course, brightspace([earlier, *handins()], joint))
    expected = brightspace(handins("feedback.html"), joint).keys() - {"index.html"}
    assert back.keys() == expected
    assert all(name.startswith(f"{whose(content)}-") for name, content in back.items())


@pytest.mark.parametrize(
    ("build", "more"), [(blackboard, ()), (gradescope, ()), (moodle, ("--plain",))]
)
def test_elsewhere_each_file_is_named_after_its_student(course, build, more):
    back = packed(course, build(handins()), None, *more)
    assert len(back) == 4
    assert all(whose(content) in name and name.endswith(".html") for name, content in back.items())


def test_what_is_held_back_or_cannot_be_addressed_is_left_out_and_listed(course):
    files = canvas([*handins()[:2], Handin("Student X", 103, {"a.pdf": b"%PDF"})])
    course.settings("assignments.hw1.overrides.103.total = 5")
    back = packed(course, files | {"emailed.ipynb": by("mail")}, skip=["wstudent_102"])
    assert list(map(whose, back.values())) == ["101"]
    left_out = course.said.partition("Left out:")[2]
    assert "wstudent_102: No score yet" in left_out
    assert "xstudent_103: Canvas has no notebook" in left_out
    assert "emailed: Canvas has no notebook" in left_out


def test_an_override_by_an_id_that_only_the_gradebook_has_is_waited_for(course):
    course.settings("assignments.hw1.overrides.s_101.total = 5")
    course.download(canvas(handins()))
    assert "'s_101'" in course.run("feedback", "graded", "--out", "back.zip", refused=True)
    back = packed(course, canvas(handins()), "Canvas", "--plain")
    assert b">5 / 19" in back["vstudent_101 - hw1 feedback.html"]


def test_the_zip_takes_the_place_of_nothing_that_matters(course):
    packed(course, canvas(handins()))
    kept = next(course.out.glob("uploads/*/*.zip"))
    assert "belongs to the class" in course.run("feedback", "graded", "--out", kept, refused=True)
    download = (course.root / "download.zip").read_bytes()
    assert "Your copy" in course.run("feedback", "graded", "--out", "download.zip")
    assert next(course.out.glob("copies/*/outside/download.zip")).read_bytes() == download
