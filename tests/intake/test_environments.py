"""A student hands in the handout's whole folder, with all that they installed in it."""

import io
import random
import stat
import zipfile
from functools import cache

import pytest

from commands import notebook
from lms_downloads import Handin, canvas, gradescope, moodle, save_folder, save_zip, wrapped, zipped
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.kept_uploads import fingerprint, keep_upload, read_kept_upload
from logitlab.intake import find_uploads, limits, read_student_folder, read_upload
from logitlab.kit.handing_in.companions import companions_of

NAMES = {"hw1": ["sigmoid"]}
OTHER_WORK = b"def sigmoid(z):\n    return 'of a library'\n"
LINK = b"/usr/bin/python3"
MANY = 30  # files in each part of an environment, which is over the lowered limit
PARTS = {
    ".venv": ("pyvenv.cfg", "bin", "lib/python3.11/site-packages/scipy"),
    "venv": ("pyvenv.cfg", "bin", "lib64/python3.11", "share/jupyter", "include"),
    "env": ("pyvenv.cfg", "Scripts", "Lib/site-packages", "etc/jupyter"),
    "envs/my conda": ("conda-meta/history", "bin", "lib/python3.11", "x86_64-conda-linux-gnu"),
    "node_modules": (".package-lock.json", "gyp/pylib"),
}
OWN = {"lib/helpers.py": b"x = 1", "uv.lock": b"version = 1", "pyproject.toml": b"[project]"}


@pytest.fixture(autouse=True)
def lowered_limits(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_ENTRIES", 25)
    monkeypatch.setattr(limits, "FILE_BYTES", 200_000)


@cache
def installed(name):
    """Return the files of an environment with this name, one of which is large."""
    sign, *parts = PARTS[name]
    files = {f"{part}/module{n}.py": OTHER_WORK for part in parts for n in range(MANY)}
    large = {f"{parts[-1]}/large.so": random.Random(0).randbytes(300_000)}
    return wrapped(name, {sign: b"", f"{parts[0]}/python": LINK} | files | large)


def whole_folder(name):
    return {"hw1.ipynb": notebook(), ".python-version": b"3.11"} | OWN | installed(name)


def zipped_with_links(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFLNK if data == LINK else stat.S_IFREG) << 16
            archive.writestr(entry, data)
    return buffer.getvalue()


def read_as_graded(source, out):
    """Read the one upload in `source` from the copy that a class keeps of it."""
    [upload] = find_uploads(source, "hw1").uploads
    digest, files = fingerprint(upload)
    keep_upload(ClassFolder(out), upload.student, digest, files)
    return read_upload(read_kept_upload(ClassFolder(out), upload.student, digest), "hw1", NAMES)


@pytest.mark.parametrize("name", PARTS)
def test_an_environment_is_passed_over_by_every_way_in(name, tmp_path):
    files = whole_folder(name)
    as_zip = {"hw1.zip": zipped_with_links(wrapped("hw1", files))}
    alone, unzipped = save_folder(tmp_path / "alone", as_zip), save_folder(tmp_path / "all", files)
    downloads = [
        alone / "hw1.zip",
        save_zip(tmp_path / "canvas.zip", canvas([Handin("Student A", 7, as_zip)])),
        save_folder(tmp_path / "moodle", moodle([Handin("Student A", 7, as_zip)])),
        save_zip(tmp_path / "export.zip", gradescope([Handin("Student A", 7, files)])),
        save_folder(tmp_path / "export", gradescope([Handin("Student A", 7, files)])),
    ]
    documents = [read_as_graded(source, tmp_path / "out") for source in downloads]
    documents += [read_student_folder(folder, "hw1", NAMES) for folder in (alone, unzipped)]
    for document in documents:
        assert document.file_name.endswith("hw1.ipynb")
        assert document.remarks == ()
        assert set(document.files) - {f"{name}/pyvenv.cfg"} == set(OWN)


@pytest.mark.parametrize("place", ["env", "env/hw1", "env/Scripts"])
def test_work_that_was_saved_inside_the_environment_is_found(place, tmp_path):
    files = installed("env") | {f"{place}/mine.ipynb": notebook()}
    for folder in (
        save_folder(tmp_path / "unzipped", files),
        save_folder(tmp_path / "zipped", {"all.zip": zipped(files)}),
    ):
        assert read_student_folder(folder, "hw1", NAMES).file_name.endswith(f"{place}/mine.ipynb")


def test_an_upload_that_was_kept_with_its_environment_is_still_whole(tmp_path, monkeypatch):
    files = {"a/hw1.ipynb": notebook(), "a/env/pyvenv.cfg": b"", "a/env/Scripts/activate": b""}
    [upload] = find_uploads(save_folder(tmp_path / "class", files), "hw1").uploads
    with monkeypatch.context() as earlier:
        earlier.setattr("logitlab.intake.clutter.ENVIRONMENT_SIGNS", ())
        digest, found = fingerprint(upload)
    assert len(found) == len(files)
    keep_upload(ClassFolder(tmp_path / "out"), upload.student, digest, found)
    assert read_kept_upload(ClassFolder(tmp_path / "out"), upload.student, digest)


def test_large_zips_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_BYTES", 500_000)
    folder = save_folder(tmp_path, dict.fromkeys(["a.zip", "b.zip"], zipped(installed("env"))))
    assert "The upload is over the limit" in read_student_folder(folder, "hw1", NAMES).reason


def test_the_export_packs_nothing_of_an_environment(tmp_path):
    files = {"conda/conda-meta/history": b"", "conda/Lib/random.py": b"", "helpers.py": b""}
    folder = save_folder(tmp_path, files | {"node_modules/gyp/random.py": b""})
    assert set(companions_of(folder / "hw1.ipynb", "import helpers, random")) == {"helpers.py"}
