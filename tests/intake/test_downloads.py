"""Each LMS's download is recognised, and each file in it reaches the right student."""

import pickle
import re
import unicodedata
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from unittest.mock import Mock, call

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lms_downloads as lms
from lms_downloads import BUILDERS, Handin, save_folder, save_zip, wrapped, zipped
from logitlab.intake import entries, find_uploads, read_upload
from logitlab.support.errors import UserError

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=30)
NAMES = {"hw1": ["mark"]}
LATER = datetime(2026, 10, 2, 0, 5)


def work(mark):
    """Return a notebook that can be recognised by this number."""
    return lms.notebook(f"def mark():\n    return {mark}")


def marks(download):
    """Return the number in the `work` that would be graded for each student, by key."""
    texts = {u.student.key: read_upload(u, "hw1", NAMES).text for u in download.uploads}
    return {key: int(text.split()[-1]) for key, text in texts.items()}


CLASS = [
    Handin("Stüdent Ünö", 1001, {"hw1.ipynb": work(1), "notes.pdf": b"%PDF"}),
    Handin("Stüdent Ünö", 1002, {"Copy of hw_1 (2).ipynb": work(2)}),
    Handin("Student Tri-Part", 1003, {"final.zip": zipped({"hw1.ipynb": work(3)})}, LATER, True),
    Handin("Student Tri-Part", 1003, {"hw1.ipynb": work(0)}),
]


@pytest.mark.parametrize("layout", BUILDERS)
@pytest.mark.parametrize("save", [save_zip, save_folder])
@pytest.mark.parametrize("wrap", [False, True])
def test_each_system_gives_every_student_their_latest_work(tmp_path, layout, save, wrap):
    files = BUILDERS[layout](CLASS)
    files = wrapped("download", files) if wrap else files
    clutter = {"__MACOSX/._hw1.ipynb": b"\0", ".DS_Store": b"\0"}
    download = find_uploads(save(tmp_path / "class.zip", files | clutter), "hw1")
    assert download.layout == layout
    found = marks(pickle.loads(pickle.dumps(download)))
    assert list(found) == sorted(found)
    assert {re.search(r"100\d", key)[0]: mark for key, mark in found.items()} == {
        "1001": 1,
        "1002": 2,
        "1003": 3,
    }


@pytest.mark.parametrize(
    ("layout", "key", "ids", "time", "remarks"),
    [
        ("Canvas", "tripartstudent_1003", ("1003",), None, ()),
        ("Moodle", "Student-Tri-Part_1003", ("1003",), None, ()),
        ("Blackboard", "s_1003", ("s_1003",), LATER, ("attempt 2 of 2",)),
        ("Brightspace", "Student-Tri-Part_1003-2557", (), LATER, ("attempt 2 of 2",)),
        (
            "Gradescope",
            "s_1003@example.edu",
            ("1003", "s_1003@example.edu"),
            LATER.replace(microsecond=746365, tzinfo=UTC),
            (),
        ),
    ],
)
def test_what_a_download_says_of_a_student_is_kept(tmp_path, layout, key, ids, time, remarks):
    (upload,) = find_uploads(
        save_zip(tmp_path / "a.zip", BUILDERS[layout](CLASS[2:])), "hw1"
    ).uploads
    student = upload.student
    assert (student.key, student.ids, student.submitted_at) == (key, ids, time)
    assert (student.remarks, student.flagged_late) == (remarks, layout == "Canvas")


@pytest.mark.parametrize(
    ("build", "joint"), [(lms.moodle, "/"), (lms.moodle, "_"), (lms.brightspace, " - ")]
)
def test_other_spellings_of_a_layout_give_the_same_class(tmp_path, build, joint):
    usual = find_uploads(save_zip(tmp_path / "a.zip", build(CLASS)), "hw1")
    assert marks(find_uploads(save_zip(tmp_path / "b.zip", build(CLASS, joint)), "hw1")) == marks(
        usual
    )


@pytest.mark.parametrize(
    ("name", "key", "late"),
    [
        ("LATE_anon_aB3xZ_98765_hw1.ipynb", "anon_aB3xZ", True),
        ("group_7_1234_98765_hw1.ipynb", "group_7_1234", False),
        ("student_late_1234_98765_2026_111_hw1-1.ipynb", "student_1234", True),
        ("student_7_8_hw1.ipynb", "student_7", False),
        ("one_student1234_question_55_98765_hw1.ipynb", "one_student_1234", False),
        ("student_1234_text.html", "student_1234", False),
        ("student_2026_10_24T10_11_12_123456.zip", "student_2026_10_24T10_11_12_123456", False),
    ],
)
def test_canvas_names_are_told_from_chance(tmp_path, name, key, late):
    (upload,) = find_uploads(save_folder(tmp_path, {name: work(1)}), "hw1").uploads
    assert (upload.student.key, upload.student.flagged_late) == (key, late)


@pytest.mark.parametrize(
    "when", ["Sept 4, 2026 926 PM", "4 September 2026 2126", "2026-09-04 21_26"]
)
def test_brightspace_dates_are_read_in_several_spellings(tmp_path, when):
    (upload,) = find_uploads(
        save_folder(tmp_path, {f"1-2 - A B - {when}/a.py": b""}), "hw1"
    ).uploads
    assert upload.student.submitted_at == datetime(2026, 9, 4, 21, 26)


@pytest.mark.parametrize(
    ("path", "name", "ids"),
    [
        (
            "1-2 - A0017 - Student Tri-Part- Sep 4, 2026 926 PM - a.py",
            "Student Tri-Part",
            ("A0017",),
        ),
        ("1-2 - Student One- Sep 4, 2026 926 PM - a.py", "Student One", ()),
        ("1-2 - Team1 - Student One - Sep 4, 2026 926 PM/a.py", "Team1 - Student One", ()),
        ("Default group_assignsubmission_file/a.py", "Default group", ()),
        ("Team A_1_assignsubmission_file/a.py", "Team A", ("1",)),
    ],
)
def test_rarer_names_of_brightspace_and_moodle(tmp_path, path, name, ids):
    (upload,) = find_uploads(save_folder(tmp_path, {path: work(1)}), "hw1").uploads
    assert (upload.student.name, upload.student.ids) == (name, ids)
    assert read_upload(upload, "hw1", NAMES).file_name == "a.py"


def test_attempts_with_unreadable_dates_are_never_guessed_between(tmp_path):
    files = {f"1-2 - A B - {day} déc. 2026 2126/hw1.ipynb": work(day) for day in (9, 10)}
    (upload,) = find_uploads(save_folder(tmp_path, files), "hw1").uploads
    assert read_upload(upload, "hw1", NAMES).status == "ambiguous"
    assert "could not be read" in upload.student.remarks[0]


def test_each_member_of_a_gradescope_group_gets_the_work(tmp_path):
    files = lms.gradescope([replace(CLASS[0], partners=(CLASS[1],))])
    files = {path: data.replace(b"sid: 1001", b"sid: 0123") for path, data in files.items()}
    download = find_uploads(save_zip(tmp_path / "a.zip", files), "hw1")
    assert marks(download) == {"s_1001@example.edu": 1, "s_1002@example.edu": 1}
    assert download.uploads[0].student.ids[0] == "0123"


@pytest.mark.parametrize("metadata", [b"a: [", b"- a", b"", b"a: " + b"[" * 5000])
def test_damaged_gradescope_metadata_stops_the_run(tmp_path, metadata):
    with pytest.raises(UserError, match="Export the submissions again"):
        find_uploads(save_folder(tmp_path, {"submission_metadata.yml": metadata}), "hw1")


@pytest.mark.parametrize("layout", BUILDERS)
def test_a_latecomer_changes_no_other_key(tmp_path, layout):
    before = marks(find_uploads(save_zip(tmp_path / "a.zip", BUILDERS[layout](CLASS[1:])), "hw1"))
    after = marks(find_uploads(save_zip(tmp_path / "b.zip", BUILDERS[layout](CLASS)), "hw1"))
    assert before.items() < after.items()


def test_a_file_added_to_a_download_is_a_student_of_its_own(tmp_path):
    files = lms.blackboard(CLASS[:1]) | {"s_1001.ipynb": work(8), "emailed.ipynb": work(9)}
    found = marks(find_uploads(save_folder(tmp_path, files), "hw1"))
    assert found == {"emailed": 9, "s_1001": 1, "s_1001 (added)": 8}


@pytest.mark.parametrize("save", [save_zip, save_folder])
def test_a_plain_folder_has_a_student_for_each_stem(tmp_path, save):
    decomposed = unicodedata.normalize("NFD", "Ünö")
    files = {
        "a.b.ipynb": work(1),
        "a.b.pdf": b"%PDF",
        "c.d/deep/x.ipynb": work(2),
        "e.ipynb.json": work(3),
        f"{decomposed}.zip": zipped({"hw1.ipynb": work(4)}),
    }
    download = find_uploads(save(tmp_path / "class.zip", files), "hw1")
    assert (download.layout, marks(download)) == (
        "plain folder",
        {"a.b": 1, "c.d": 2, "e": 3, "Ünö": 4},
    )


def test_the_output_folder_is_no_student(tmp_path):
    save_folder(tmp_path, {"a.ipynb": work(1), "out/hw1/grades.csv": b""})
    for ignore in ("out", "out/hw1"):
        assert marks(find_uploads(tmp_path, "hw1", ignore=tmp_path / ignore)) == {"a": 1}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ipynb", work(1)),
        ("a.py", b"def mark(): return 1"),
        ("a.zip", zipped({"mine.ipynb": work(1), "b.py": b"", "__zip_filename__": b"a.zip"})),
        ("a.zip", zipped(wrapped("x", {"mine.ipynb": work(1), "tests/mark.py": b""}))),
    ],
    ids=["notebook", "script", "export", "zipped folder"],
)
def test_a_single_file_is_one_student(tmp_path, name, data):
    download = find_uploads(save_folder(tmp_path, {name: data}) / name, "hw1")
    assert (download.layout, marks(download)) == ("single file", {"a": 1})


def test_a_folder_may_hold_the_download_still_zipped(tmp_path):
    save_zip(tmp_path / "submissions.zip", lms.canvas(CLASS))
    assert len(find_uploads(tmp_path, "hw1").uploads) == 3


def test_a_source_without_work_is_the_users_to_mend(tmp_path):
    with pytest.raises(UserError, match="no file or folder"):
        find_uploads(tmp_path / "missing", "hw1")
    with pytest.raises(UserError, match="holds no submissions"):
        find_uploads(tmp_path, "hw1")
    (tmp_path / "a.zip").write_bytes(zipped(lms.canvas(CLASS))[:-30])
    with pytest.raises(UserError, match="cut short"):
        find_uploads(tmp_path / "a.zip", "hw1")


def test_utf8_names_are_read_from_a_zip_that_does_not_declare_them(tmp_path):
    data = zipped({"XXn.ipynb": work(1), "b.ipynb": work(2)}).replace(b"XXn", "Ün".encode())
    (tmp_path / "a.zip").write_bytes(data)
    assert marks(find_uploads(tmp_path / "a.zip", "hw1")) == {"b": 2, "Ün": 1}


def test_an_upload_is_small_and_is_read_without_the_zips_directory(tmp_path):
    handins = [
        Handin("A B", n, {"hw1.ipynb": work(n) + bytes(b" " * 9999)}) for n in range(100, 300)
    ]
    source = save_zip(tmp_path / "a.zip", lms.canvas(handins))
    upload = find_uploads(source, "hw1").uploads[7]
    assert len(pickle.dumps(upload)) < 1500
    source.write_bytes(source.read_bytes()[:-5000])
    assert not zipfile.is_zipfile(source)
    assert read_upload(upload, "hw1", NAMES).text.endswith("107")


def test_a_process_reads_a_downloads_directory_once_however_many_students(tmp_path, monkeypatch):
    files = {f"{n}.zip": zipped({"hw1.ipynb": work(n)}) for n in range(20)}
    source = save_zip(tmp_path / "a.zip", files)
    download = pickle.loads(pickle.dumps(find_uploads(source, "hw1")))
    entries._open_zip.cache_clear()  # as in a new worker
    monkeypatch.setattr(zipfile, "ZipFile", opening := Mock(wraps=zipfile.ZipFile))
    assert len(marks(download)) == 20
    assert opening.call_args_list.count(call(str(source))) == 1


def test_a_download_that_is_replaced_is_read_anew(tmp_path):
    for mark in (1, 2):
        new = save_zip(tmp_path / "new.zip", {"a.ipynb": work(mark), "b.ipynb": work(0)})
        assert marks(find_uploads(new.replace(tmp_path / "a.zip"), "hw1")) == {"a": mark, "b": 0}


WORDS = st.text("AbÜö李7'.-_", max_size=8).map("S{}".format)
PEOPLE = st.builds("{} {}".format, WORDS, WORDS)
FILES = st.lists(
    st.sampled_from(["hw1", "_", "123", " - ", "(1)", "LATE", "ü", "_attempt_", "2026"]),
    min_size=1,
    max_size=6,
).map(lambda parts: "".join(parts) + ".ipynb")


@pytest.mark.parametrize("layout", BUILDERS)
@SEEDED
@given(st.dictionaries(st.integers(100, 10**7), st.tuples(PEOPLE, FILES), min_size=1, max_size=3))
def test_any_name_and_file_name_lead_back_to_the_student(tmp_path_factory, layout, people):
    handins = [Handin(name, n, {file: work(n)}) for n, (name, file) in people.items()]
    source = save_zip(tmp_path_factory.getbasetemp() / "names.zip", BUILDERS[layout](handins))
    found = marks(find_uploads(source, "hw1"))
    assert sorted(found.values()) == sorted(people)
    assert all(re.search(rf"_{n}(-2557|@example.edu)?$", key) for key, n in found.items())


STEMS = st.lists(
    st.sampled_from([*"aAß=<?. \n\x1b", "ss", "nul", "é" * 70]), min_size=1, max_size=3
)


@settings(SEEDED, max_examples=100)
@given(st.sets(STEMS.map("".join).filter(lambda stem: stem[0] != "."), min_size=2, max_size=8))
def test_keys_are_distinct_and_safe_as_folder_names(tmp_path_factory, stems):
    files = {f"{stem}/hw1.py": b"" for stem in stems}
    uploads = find_uploads(
        save_zip(tmp_path_factory.getbasetemp() / "keys.zip", files), "hw1"
    ).uploads
    keys = [upload.student.key for upload in uploads]
    assert len({key.casefold() for key in keys}) == len(stems)
    for key in keys:
        assert re.fullmatch(r"[\w%]([\w%=. -]*[\w%=])?", key)
        assert len(key.encode()) <= 255
        assert key != "nul"


def test_a_zip_that_holds_the_assignments_notebook_is_one_students(tmp_path):
    source = save_zip(tmp_path / "ann.zip", {"Lab1.ipynb": work(1), "helpers.py": b"x = 1"})
    assert [upload.student.key for upload in find_uploads(source, "lab1").uploads] == ["ann"]
